import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Project } from '../core/config.js';
import { isInside, listAncestors } from '../core/paths.js';
import { readPackageManifest } from '../runners/command/package-manifest.js';

// Never `npx mutant`: where diff-mutant is not installed, that downloads an unrelated package.
const installedLaunchers: Record<string, string[]> = {
  npm: ['npx', 'diff-mutant'],
  pnpm: ['pnpm', 'exec', 'mutant'],
  yarn: ['yarn', 'run', '--silent', 'mutant'],
  bun: ['bunx', 'diff-mutant'],
};

/** Returns what `npx`, `bunx` or a `dlx` installed into its temporary project: a version, a path or a git URL. */
function findTemporaryInstall(script: string): string | undefined {
  for (const directory of listAncestors(path.dirname(script))) {
    const version = readPackageManifest(directory)?.dependencies['diff-mutant'];
    if (typeof version !== 'string') continue;
    const [, location] = /^(?:file|link):(.*)/.exec(version) ?? [];
    if (location) return path.resolve(directory, location);
    return /[:/]/.test(version) ? version : `diff-mutant@${version.replace(/^[\^~]/, '')}`;
  }
  return undefined;
}

/** Returns the shell words that start mutant in the way that this process was started. */
export function getLauncher({ root, cwd }: Project): string[] {
  const cli = fileURLToPath(new URL('cli.js', import.meta.url));
  const script = process.argv[1] ?? '';
  const isCommand = /^(diff-)?mutant$/.test(path.basename(script));
  const launcher = installedLaunchers[process.env.npm_config_user_agent?.split('/')[0] ?? ''];
  if (isCommand || script.includes('/diff-mutant/')) {
    if (launcher && isInside(root, script)) return launcher;
    const source = /\/(_npx|dlx(-\d+)?|bunx-[^/]*)\//.test(script) ? findTemporaryInstall(script) : undefined;
    if (source) return ['npx', '--yes', `--package=${source}`, 'diff-mutant'];
    if (process.env.PATH?.split(':').includes(path.dirname(script)) && !launcher) return ['mutant'];
    if (isCommand) return [isInside(root, script) ? `./${path.relative(cwd, script)}` : script];
  }
  return ['node', isInside(root, cli) ? path.relative(cwd, cli) : cli];
}
