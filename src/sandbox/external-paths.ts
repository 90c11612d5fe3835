import fs from 'node:fs';
import path from 'node:path';
import { listAncestors } from '../core/paths.js';
import { resolveRealPath, tryLstat, tryReadText } from './file-system.js';

// Not all of /usr: container images keep projects in /usr/src.
const systemPathPattern = new RegExp(
  `^(${[
    '/usr(/local)?$',
    '(/usr(/local)?)?/(s?bin|lib(32|64|exec)?|include|share)(/|$)',
    '(/private)?/(etc|dev|proc|sys|boot|snap|nix/store|gnu/store|System|Library|Applications)(/|$)',
    '/(opt/homebrew|usr/local/Cellar|home/linuxbrew)(/|$)',
  ].join('|')})`,
);

/** ELF, 64-bit Mach-O and universal Mach-O. */
const executableMagicNumbers = new Set(['7f454c46', 'cffaedfe', 'cafebabe']);

function isNativeExecutable(file: string): boolean {
  try {
    const descriptor = fs.openSync(file, 'r');
    const header = Buffer.alloc(4);
    try {
      fs.readSync(descriptor, header);
    } finally {
      fs.closeSync(descriptor);
    }
    return executableMagicNumbers.has(header.toString('hex'));
  } catch {
    return false;
  }
}

export function isSystemPath(realPath: string): boolean {
  return systemPathPattern.test(realPath) && !/\/node_modules(\/|$)|^\/dev\/shm\//.test(realPath);
}

/** Returns false for a symlink target that is not the user's data, or does not work as a copy. */
export function shouldCopyTarget(realPath: string): boolean {
  if (isSystemPath(realPath)) return false;
  const stats = tryLstat(realPath);
  if (!stats || stats.isDirectory()) return true;
  if (!stats.isFile()) return false;
  // An interpreter finds its standard library relative to its real path.
  return realPath.includes('/node_modules/') || !(/\/bin\/[^/]+$/.test(realPath) && isNativeExecutable(realPath));
}

/** Returns the node_modules directories in which Node resolves imports from `directory`, outermost first. */
export function listPackageDirectories(directory: string): string[] {
  return listAncestors(directory)
    .map((ancestor) => path.join(ancestor, 'node_modules'))
    .filter((candidate) => fs.existsSync(candidate))
    .reverse();
}

/** Returns the nearest package.json at or above `directory`. It decides the module type of the files below it. */
export function findPackageManifest(directory: string): string | undefined {
  return listAncestors(directory)
    .map((ancestor) => path.join(ancestor, 'package.json'))
    .find((candidate) => tryLstat(candidate)?.isFile());
}

/** Returns the archives and directories that the Yarn Plug'n'Play manifest `manifestFile` names. */
export function listPlugAndPlayLocations(manifestFile: string): string[] {
  const locations = [...tryReadText(manifestFile).matchAll(/"packageLocation":\s*"([^"]+)"/g)].map(([, location]) => {
    const file = path.resolve(path.dirname(manifestFile), (location as string).replace(/\\(.)/g, '$1'));
    // <base>/__virtual__/<hash>/<depth>/<rest> stands for <rest>, resolved <depth> levels above <base>.
    const [, base, depth, rest = ''] = /^(.*?)\/(?:__virtual__|\$\$virtual)\/[^/]+\/(\d+)(?:\/(.*))?$/.exec(file) ?? [];
    const physicalPath = base === undefined ? file : path.resolve(base, '../'.repeat(Number(depth)), rest);
    return physicalPath.replace(/(?<=\.zip)\/.*/, '');
  });
  return [...new Set(locations)];
}

/** Returns the real paths of the virtual environments that `environment` names. They need not exist. */
export function listNamedVirtualEnvironments(projectRoot: string, environment: NodeJS.ProcessEnv): string[] {
  return [environment.VIRTUAL_ENV, environment.UV_PROJECT_ENVIRONMENT]
    .flatMap((directory) => (directory ? resolveRealPath(path.resolve(projectRoot, directory)) : []))
    .filter((directory) => !isSystemPath(directory));
}
