import { execSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { getEditorArguments } from '../../src/cli/editor.js';
import { cli, createRepository } from '../support/repo.js';
import { startInTerminal } from './pseudo-terminal.mjs';

const withCtrl = (letter) => String.fromCharCode(letter.charCodeAt(0) - 96);
const checkSource = `import assert from 'node:assert';
import { fee } from './fees.mjs';
assert.equal(process.env.NODE_ENV, undefined);
console.log('\\x1b]0;title\\x07\\x1b[2Jchecked the fee');
assert.equal(fee(200), 0);
`;
const fees = 'export function fee(total) {\n  if (total < 0) return -1;\n  return total > 100 ? 0 : 5;\n}\n';
const mutants = [
  { id: 'free', file: 'fees.mjs', find: 'total > 100', replace: 'false' },
  { id: 'guard', file: 'fees.mjs', find: 'total < 0', replace: 'false' },
  { id: 'price', file: 'fees.mjs', find: ': 5', replace: ': 6' },
  { id: 'minus', file: 'fees.mjs', find: '-1', replace: '1' },
];

const createProject = () => createRepository({ 'fees.mjs': fees, 'check.mjs': checkSource, 'plan.json': { mutants } });
const reviewArgs = ['review', 'plan.json', '--test', 'node check.mjs', '--engine', 'plain'];

function startCli(repo, args, env = {}) {
  const terminal = startInTerminal(process.execPath, [cli, ...args], {
    cwd: repo.root,
    env: { ...repo.env, VISUAL: '', ...env },
  });
  onTestFinished(() => terminal.kill('SIGKILL'));
  return terminal;
}

function expectRestored({ emulator, getOutput }) {
  expect(emulator.buffer.active.type).toBe('normal');
  expect(emulator.modes).toMatchObject({ wraparoundMode: true, bracketedPasteMode: false });
  expect(getOutput().lastIndexOf('\x1b[?25h')).toBeGreaterThan(getOutput().lastIndexOf('\x1b[?25l'));
  expect(getOutput()).not.toContain('\x1b[3J');
}

test('review, edit, save, run, triage, and a report whose commands have no hard line breaks', async () => {
  const repo = createProject();
  const editor = path.join(repo.outside, 'my editor.sh');
  fs.writeFileSync(
    editor,
    `read answer\ncase "$1" in *check.mjs) echo "$answer" >> "$1";; *) echo "$answer" > "$1";; esac\n`,
  );
  const terminal = startCli(repo, reviewArgs, { EDITOR: `echo editing; sh '${editor}'`, CI: 'true' });
  const { sendKeys } = terminal;

  await sendKeys('', '4 of 4 accepted');
  await sendKeys(`e${withCtrl('u')}total >`, 'Does not parse');
  await sendKeys(' 999\r', 'Replacement changed');
  await sendKeys('\x1b[BjE', 'editing');
  await sendKeys(': 7\r', /\+ +return total > 100 \? 0 : 7;/);
  await sendKeys('s', 'Saved');
  expect(JSON.parse(repo.read('plan.json')).mutants.map(({ replace }) => replace)).toEqual([
    'total > 999',
    'false',
    ': 7',
    '1',
  ]);

  await sendKeys('\r', '1 caught, 3 survived');
  await sendKeys('l', 'checked the fee');
  await sendKeys('qtcheck\r', /editing\n[\s\S]*editing/);
  await sendKeys('assert.equal(fee(1), 5);\r', 'Triage');
  await sendKeys('R', '2 caught, 2 survived');
  await sendKeys('gxtotals are never negative\r', '1 survived, 1 known gap');
  terminal.resize(50, 14);
  await sendKeys('', /^─.{48}─\n.*q quit\n$/m);
  await sendKeys('q');

  expect(await terminal.waitForExit()).toBe(1);
  expectRestored(terminal);
  expect(terminal.getOutput()).not.toContain('\x1b]0;');
  expect(terminal.getText()).toMatch(/totals are never negative[\s\S]*byte-identical/);
  expect(JSON.parse(repo.read('.mutant-gaps.json')).mutants).toMatchObject([{ id: 'guard', decision: 'known-gap' }]);
  expect(repo.read('fees.mjs')).toBe(fees);
  const [command] = terminal.getText().match(/node .* --only minus .*/);
  expect(() => execSync(command, { cwd: repo.root, env: repo.env, stdio: 'pipe' })).toThrow(
    expect.objectContaining({ status: 1 }),
  );
});

test("a branch's proposals: a new substitute adds its import, and the saved plan does not dirty the run", async () => {
  const text = ['clean', 'tidy'].map((name) => `export const ${name} = (text) => text.trim();\n`).join('');
  const rows = (helper) =>
    `import { ${helper} } from './text.mjs';\nexport const row = (r) => [${helper}(r.a), ${helper}(r.b), ${helper}(r.c)];\n`;
  const repo = createRepository(
    { 'text.mjs': text, 'rows.mjs': rows('clean') },
    {
      'text.mjs': `${text}export const oneLine = (text) => clean(text).replace('\\n', ' ');\n`,
      'rows.mjs': rows('oneLine'),
    },
  );
  const terminal = startCli(repo, ['--operator', 'bypass-helper', '--test', 'node rows.mjs', '--engine', 'plain']);
  await terminal.sendKeys('', 'oneLine() in rows.mjs');
  await terminal.sendKeys(`c${withCtrl('u')}missing\r`, 'No call site of oneLine() can call missing');
  await terminal.sendKeys(`${withCtrl('u')}tidy\r`, '3 call sites changed to tidy');
  await terminal.sendKeys('a s\r\r', '1 survived');
  await terminal.sendKeys('q');

  expect(await terminal.waitForExit()).toBe(1);
  const sites = JSON.parse(repo.read('mutant-plan.json')).mutants.filter(({ file }) => file === 'rows.mjs');
  expect(sites.map(({ replace }) => replace)).toEqual(['tidy(r.a)', 'tidy(r.b)', 'tidy(r.c)']);
  expect(terminal.getText()).toMatch(
    /import \{ oneLine, tidy \}[\s\S]*run mutant-plan.json --only[\s\S]*byte-identical/,
  );
});

test('Ctrl-C in a run stops the tests and leaves partial results', async () => {
  const repo = createProject();
  const pidFile = path.join(repo.outside, 'pid');
  const blockingCode = `(await import('node:fs')).writeFileSync(${JSON.stringify(pidFile)}, String(process.pid)); setInterval(() => {}, 99);`;
  repo.commit({
    'plan.json': { mutants: [mutants[1], { file: 'fees.mjs', find: 'export', replace: `${blockingCode} export` }] },
  });
  const terminal = startCli(repo, [...reviewArgs, '--jobs', '1', '--timeout', '100'], { NO_COLOR: '1' });

  await terminal.sendKeys('', '2 of 2 accepted');
  await terminal.sendKeys('\r', 'Running');
  await expect.poll(() => fs.existsSync(pidFile), { timeout: 60_000 }).toBe(true);
  await terminal.sendKeys(withCtrl('c'));

  expect(await terminal.waitForExit()).toBe(130);
  expectRestored(terminal);
  expect(terminal.getText()).toMatch(/not.run[\s\S]*byte-identical/);
  expect(terminal.getOutput()).not.toMatch(/\[3[0-8]m/);
  const state = spawnSync('ps', ['-o', 'stat=', '-p', fs.readFileSync(pidFile, 'utf8')], { encoding: 'utf8' }).stdout;
  expect(state).toMatch(/^\s*(Z|$)/);
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('Esc in a run, then q, exits with 4 and reports that the user stopped the run', async () => {
  const repo = createProject();
  const command = `grep -q false fees.mjs && sleep 100; true`;
  repo.commit({ 'plan.json': { mutants: [mutants[0]] } });
  const terminal = startCli(repo, ['review', 'plan.json', '--test', command, '--timeout', '100']);
  await terminal.sendKeys('', '1 of 1 accepted');
  await terminal.sendKeys('\r', 'Testing 1 mutant');
  await terminal.sendKeys('\x1b', 'Stopped');
  await terminal.sendKeys('q');

  expect(await terminal.waitForExit()).toBe(4);
  expect(terminal.getText()).toContain('The user stopped the run.');
  expect(terminal.getText()).not.toContain('SIGINT');
});

test('a paste is inserted as text, and the cursor follows wide characters and line breaks', async () => {
  const terminal = startCli(createProject(), reviewArgs);
  const bracketPaste = (text) => `\x1b[200~${text}\x1b[201~`;
  const getCursor = () => ({ x: terminal.emulator.buffer.active.cursorX, y: terminal.emulator.buffer.active.cursorY });
  await terminal.sendKeys('', '4 of 4 accepted');
  await terminal.sendKeys(`${bracketPaste('a\rq')}e${withCtrl('u')}${bracketPaste("'日本'")}`, "+ '日本'");
  await expect.poll(getCursor).toEqual({ x: 9, y: 22 });
  await terminal.sendKeys(`${bracketPaste(' &&\rq')}\x1b[A`, /&& *\n +q *\n/);
  await expect.poll(getCursor).toEqual({ x: 4, y: 21 });
  expect(terminal.getText()).toContain('4 of 4 accepted');
});

test('the editor receives all input that is typed while it is open', async () => {
  const repo = createProject();
  const editor = 'read_late() { echo editing; sleep 1; read answer; echo "$answer" > "$1"; }; read_late';
  const terminal = startCli(repo, reviewArgs, { EDITOR: editor });
  await terminal.sendKeys('', '4 of 4 accepted');
  await terminal.sendKeys('E', 'editing');
  await terminal.sendKeys('total > 7\r', 'Replacement changed');
  expect(terminal.getText()).toContain('return total > 7 ? 0 : 5;');
});

test('keys work again after Ctrl-Z', async () => {
  // No shell controls this process group, so the kernel discards SIGTSTP and the TUI resumes immediately.
  const terminal = startCli(createProject(), reviewArgs);
  await terminal.sendKeys('', '4 of 4 accepted');
  await terminal.sendKeys(withCtrl('z'));
  await expect.poll(terminal.getOutput, { timeout: 60_000 }).toMatch(/\?1049l.*\?1049h.*accepted/s);
  await terminal.sendKeys(' ', '3 of 4 accepted');
  expect(terminal.emulator.buffer.active.type).toBe('alternate');
});

test('a signal in the review restores the terminal and keeps unsaved changes', async () => {
  const repo = createProject();
  const terminal = startCli(repo, reviewArgs, { TMPDIR: repo.outside });
  await terminal.sendKeys('', '4 of 4 accepted');
  await terminal.sendKeys(' ', '3 of 4 accepted');
  terminal.kill('SIGTERM');

  expect(await terminal.waitForExit()).toBe(143);
  expectRestored(terminal);
  const [, recoveryFile] = terminal.getText().match(/mutant review (.*)/);
  expect(JSON.parse(fs.readFileSync(recoveryFile, 'utf8')).mutants[0].decision).toBe('skip');
  expect(repo.git('status', '--porcelain')).toBe('');
});

test('a crash restores the terminal and is shown', async () => {
  const repo = createProject();
  const preload = path.join(repo.outside, 'crash.cjs');
  fs.writeFileSync(preload, "process.on('SIGUSR2', () => { throw new Error('injected error'); });");
  const terminal = startCli(repo, reviewArgs, { NODE_OPTIONS: `--require ${preload}` });
  await terminal.sendKeys('', '4 of 4 accepted');
  terminal.kill('SIGUSR2');

  expect(await terminal.waitForExit()).not.toBe(0);
  expectRestored(terminal);
  expect(terminal.getText()).toContain('injected error');
});

test('saving never overwrites a file that the user has not seen', async () => {
  const repo = createProject();
  const terminal = startCli(repo, reviewArgs);
  await terminal.sendKeys('', '4 of 4 accepted');
  await terminal.sendKeys(` S${withCtrl('u')}fees.mjs\r`, 'left as it is');
  repo.write({ 'plan.json': { mutants: [] } });
  await terminal.sendKeys(`${withCtrl('c')}qs`, 'Replace it?');
  expect(JSON.parse(repo.read('plan.json')).mutants).toEqual([]);
  await terminal.sendKeys('y');

  expect(await terminal.waitForExit()).toBe(0);
  expect(JSON.parse(repo.read('plan.json')).mutants).toHaveLength(4);
  expect(repo.read('fees.mjs')).toBe(fees);
});

test.each([
  ['a dirty tree', reviewArgs, { 'new.js': '' }, '--allow-dirty'],
  ['a missing test command', ['review', 'plan.json'], {}, '--test'],
])('%s is refused before the review', async (_, args, files, fix) => {
  const repo = createProject();
  repo.write(files);
  const terminal = startCli(repo, args);
  expect(await terminal.waitForExit()).toBe(2);
  expect(terminal.getText()).toContain(fix);
  expect(terminal.getOutput()).not.toContain('accepted');
});

test.each([
  ['/usr/bin/nvim', ['+7', 'a.js']],
  ['code --wait', ['--goto', 'a.js:7']],
  ['hx', ['a.js:7']],
  ['my-editor', ['a.js']],
])('%s is opened at a line with %j', (editor, expected) => {
  expect(getEditorArguments(editor, 'a.js', 7)).toEqual(expected);
});
