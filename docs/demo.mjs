// `npm run demo`: runs mutant on a temporary repository whose branch passes its tests but is not fully tested.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const mainFiles = {
  'package.json': JSON.stringify({ type: 'module', scripts: { test: 'node --test' } }),
  'card.js': `export function renderCard(user) {
  return \`<h1>\${user.name}</h1><p>\${user.bio}</p>\`;
}
`,
};

// The branch escapes two fields and adds a guard. Its tests check only one of the fields.
const branchFiles = {
  'escape.js': `export function escapeHtml(text) {
  return text.replaceAll('<', '&lt;');
}
`,
  'card.js': `import { escapeHtml } from './escape.js';

export function renderCard(user) {
  if (user.hidden) return '';
  return \`<h1>\${escapeHtml(user.name)}</h1><p>\${escapeHtml(user.bio)}</p>\`;
}
`,
  'card.test.js': `import assert from 'node:assert';
import { test } from 'node:test';
import { renderCard } from './card.js';

test('escapes markup', () => {
  assert.equal(renderCard({ name: '<b', bio: "Zoë's café, 1st floor." }), "<h1>&lt;b</h1><p>Zoë's café, 1st floor.</p>");
});

test('leaves out hidden users', () => {
  assert.equal(renderCard({ name: 'a', bio: 'b', hidden: true }), '');
});
`,
};

const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'mutant-demo-'));
const identity = ['user.name=demo', 'user.email=demo@example.com', 'commit.gpgsign=false'].flatMap((setting) => [
  '-c',
  setting,
]);
const runGit = (...args) => execFileSync('git', [...identity, ...args], { cwd });

runGit('init', '--quiet');
for (const [branch, files] of Object.entries({ main: mainFiles, 'escape-html': branchFiles })) {
  runGit('checkout', '--quiet', '-b', branch);
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text);
  runGit('add', '.');
  runGit('commit', '--quiet', '--message', branch);
}

console.log(`${runGit('diff', 'main', '--', 'card.js')}\n$ mutant --accept-all --base main\n`);
const cli = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const { status } = spawnSync(process.execPath, [cli, '--accept-all', '--base', 'main'], { cwd, stdio: 'inherit' });
console.log(`\nmutant exited with ${status}; 1 means survivors. To try the review:\n  cd ${cwd} && node ${cli}`);
process.exitCode = status === 1 ? 0 : 1;
