import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';

async function installToolchain(cwd) {
  const installed = fs.statSync(path.join(cwd, 'node_modules/.package-lock.json'), { throwIfNoEntry: false });
  if (installed && installed.mtimeMs >= fs.statSync(path.join(cwd, 'package-lock.json')).mtimeMs) return;
  const flags = ['--ignore-scripts', '--include=dev', '--no-audit', '--loglevel=error'];
  await execa('npm', ['ci', ...flags], { cwd, stdio: 'inherit' });
}

export default async function setup({ config: { root } }) {
  await Promise.all([
    execa(process.execPath, ['.ci/build.mjs'], { cwd: root, stdio: 'inherit' }),
    ...fs.globSync(path.join(root, 'test/toolchains/*')).map(installToolchain),
  ]);
}
