import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { createRepository } from '../support/repo.js';
import { createFeesRepo, runPlan, snapshotFiles, survivor } from '../support/run.js';

const manifest = { type: 'module', scripts: { test: 'node --test' } };
const createMutant = (id, find, replace) => ({ id, file: 'shop.ts', find, replace });
const createTest = (names, body) =>
  `import test from 'node:test';\nimport assert from 'node:assert';\nimport { ${names} } from './shop.ts';\n${body}\n`;
// The search has a deadline, which a loaded machine can miss.
const options = { retry: 2 };

test('finds minimal inputs, names a test that lacks an assertion, and lists an equivalent last', options, async () => {
  const repo = createRepository({
    'package.json': manifest,
    'shop.ts': `export const double = (n: number): number => n * 2;
export const fee = (total: number): number => (total > 100 ? 0 : 5);
export const label = async (name: string) => ({ name, size: name.length });
export const ship = ({ kind, weight }: { kind: 'air' | 'sea'; weight: number }) => kind === 'sea' && weight > 30;
export class Cart {
  #count = 0;
  add(count: number): void { this.#count += count; }
  isFull(): boolean { return this.#count > 7; }
}
`,
    'shop.test.js': createTest(
      'Cart, double, fee, label',
      `test('fee', () => assert.equal(fee(200) + fee(1) + double(3), 11));
test('label', async () => assert.equal((await label('ab')).name, 'ab'));
test('cart', () => { const cart = new Cart(); cart.add(1); assert.equal(cart.isFull(), false); });`,
    ),
  });
  const mutants = [
    createMutant('equivalent', 'n * 2', 'n + n'),
    createMutant('bound', 'total > 100', 'total >= 100'),
    createMutant('assertion', 'name.length', '0'),
    createMutant('untested', 'weight > 30', 'weight >= 30'),
    createMutant('receiver', '#count > 7', '#count >= 7'),
  ];
  const { byId, exitCode, results } = await runPlan(repo, mutants, ['--examples']);
  expect(exitCode).toBe(1);
  expect(byId.bound.example).toEqual({ call: 'fee(100)', original: '5', mutant: '0' });
  expect(byId.assertion.example).toEqual({
    call: 'await label("ab")',
    original: '{ name: "ab", size: 2 }',
    mutant: '{ name: "ab", size: 0 }',
    test: 'shop.test.js > label',
  });
  expect(byId.receiver.example).toMatchObject({
    call: expect.stringMatching(/new Cart\(\); .*add\(.*isFull\(\)$/),
    original: 'false',
    mutant: 'true',
  });
  expect(byId.untested.example.call).toBe("ship({ kind: 'sea', weight: 30 })");
  expect(byId.equivalent.search).toMatchObject({ isPossiblyEquivalent: true });

  const resultsFile = path.join(repo.outside, 'results.json');
  fs.writeFileSync(resultsFile, JSON.stringify(results));
  const formats = ['markdown', 'html', 'sarif', 'junit', 'stryker', 'codequality'];
  const { stdout } = await repo.mutant([
    'report',
    resultsFile,
    ...formats.map((format) => `--report=${format}=${repo.outside}/${format}`),
  ]);
  expect(stdout).toMatch(
    /Example: fee\(100\) returns 5; with the mutant it returns 0.*Possibly equivalent: [\d,]+ inputs/s,
  );
  for (const format of formats)
    expect(fs.readFileSync(path.join(repo.outside, format), 'utf8'), format).toContain('fee(100) returns 5');
});

test('a generated input can neither delete a file, connect, start a process nor read .env', options, async () => {
  let connectionCount = 0;
  const server = net.createServer((socket) => socket.destroy(void connectionCount++)).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await new Promise((resolve) => server.on('listening', resolve));
  const repo = createRepository({
    'package.json': manifest,
    '.env': 'TOKEN=hunter2\n',
    'data.txt': 'kept',
    'shop.ts': `import fs from 'node:fs';
import net from 'node:net';
import { execSync } from 'node:child_process';
export function run(mode: number): unknown {
  try {
    if (mode === 1) return fs.rmSync('data.txt');
    if (mode === 2) return void net.connect(${server.address().port}, '127.0.0.1').on('error', () => {});
    if (mode === 3) return execSync('rm data.txt').length;
    if (mode === 4) return fs.readFileSync('.env', 'utf8');
    if (mode === 5) return process.env.API_KEY ?? 'unset';
  } catch { return 'failed'; }
  return 'idle';
}
`,
    'shop.test.js': createTest('run', "test('idle', () => assert.equal(run(0), 'idle'));"),
  });
  const before = snapshotFiles(repo);
  const mutants = [1, 2, 3, 4, 5].map((mode) => createMutant(`mode-${mode}`, `mode === ${mode}`, 'false'));
  const { byId, results } = await runPlan(repo, mutants, ['--examples'], { env: { API_KEY: 'swordfish' } });
  // The last example shows that the search did try these inputs.
  expect(byId['mode-5'].example).toEqual({ call: 'run(5)', original: '"unset"', mutant: '"idle"' });
  expect(results.mutants.slice(0, 4).map(({ example }) => example)).toEqual([
    undefined,
    undefined,
    undefined,
    undefined,
  ]);
  expect(JSON.stringify(results)).not.toMatch(/hunter2|swordfish/);
  expect([connectionCount, snapshotFiles(repo)]).toEqual([0, before]);
});

test('--no-examples skips the search', async () => {
  const { byId } = await runPlan(createFeesRepo(), [survivor], ['--no-examples']);
  expect(byId.survivor).toMatchObject({ status: 'survived' });
  expect([byId.survivor.example, byId.survivor.search]).toEqual([undefined, undefined]);
});
