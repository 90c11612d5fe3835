import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { cleanProject } from '../../src/sandbox/clean.js';
import { getCurrentOwner } from '../../src/sandbox/process-owner.js';
import { SandboxStore } from '../../src/sandbox/sandbox-store.js';
import { createRepository } from '../support/repo.js';
import { findText, getStateDirectory, openSandbox, openWorkspace, simulateKill } from './support.js';

function createRepos(count) {
  const repos = Array.from({ length: count }, () =>
    createRepository({ 'a.js': 'a'.repeat(10_000), '.gitignore': '.env*\n' }),
  );
  for (const repo of repos) repo.env.MUTANT_HOME = repos[0].env.MUTANT_HOME;
  return repos;
}

test('a concurrent run gets a private sandbox of its own, and a later run gets the first again', async () => {
  const [repo] = createRepos(1);
  const [first, second] = await Promise.all([openSandbox(repo), openSandbox(repo)]);
  const directories = [first, second].map(({ sandbox }) => sandbox.baseDirectory);
  expect(new Set(directories).size).toBe(2);
  expect(directories.map((directory) => fs.statSync(directory).mode & 0o777)).toEqual([0o700, 0o700]);
  await Promise.all([first.workspace.close(), second.workspace.close()]);
  expect((await openSandbox(repo)).sandbox.baseDirectory).toBe(directories.sort()[0]);
});

test.each(['close', 'kill'])('no secret and no mutant is kept after %s', async (ending) => {
  const [repo, otherRepo] = createRepos(2);
  repo.write({ '.env': 'SECRET', 'deep/.env.local': 'SECRET', '../vault': 'SECRET', 'b.js': 'KEPT' });
  fs.symlinkSync('../vault', repo.path('.env.linked'));
  repo.git('config', 'http.extraheader', 'SECRET');
  await sleep(25);
  await (await openSandbox(repo)).workspace.close();
  const { workspace, sandbox, readText, writeText } = await openSandbox(repo);
  expect(['.env', 'deep/.env.local', '.env.linked'].map(readText)).toEqual(['SECRET', 'SECRET', 'SECRET']);
  sandbox.writeFiles(new Map([['a.js', 'MUTANT']]));
  for (const name of ['out/a.js', '.gitignore', '../../tmp/a.js', '../../cache/a.js']) writeText(name, 'MUTANT');
  if (ending === 'close') await workspace.close();
  else {
    simulateKill(repo, workspace);
    await openWorkspace(otherRepo, []);
  }
  const counts = ['SECRET', 'MUTANT', 'KEPT'].map((text) => findText(repo.env.MUTANT_HOME, text).length);
  expect(counts).toEqual([0, 0, 1]);
});

test('eviction removes the least recently used, the expired and those of deleted projects, but none in use', async () => {
  const repos = createRepos(5);
  const runs = [];
  for (const repo of repos) runs.push(await openSandbox(repo));
  for (const { workspace } of runs.slice(0, 4)) await workspace.close();
  const directories = runs.map(({ sandbox }) => sandbox.baseDirectory);
  const listKeptIndexes = () => directories.flatMap((directory, index) => (fs.existsSync(directory) ? index : []));
  const store = new SandboxStore(`${repos[0].env.MUTANT_HOME}/sandboxes`, 'evicting', getCurrentOwner());
  fs.utimesSync(`${directories[3]}.json`, 1000, 1000);
  fs.rmSync(repos[2].root, { recursive: true });
  await store.evictSandboxes();
  expect(listKeptIndexes()).toEqual([0, 1, 4]);
  await store.evictSandboxes({ byteCount: 15_000, ageMs: Infinity });
  expect(listKeptIndexes()).toEqual([1, 4]);
});

test("cleaning keeps a live run's files, a needed backup and other projects", async () => {
  const [repo, otherRepo] = createRepos(2);
  const inPlace = await openWorkspace(repo, ['a.js'], true);
  repo.write({ '.gitignore': 'rewritten by a test' });
  await inPlace.close();
  const [finished, live, other] = [await openSandbox(repo), await openSandbox(repo), await openSandbox(otherRepo)];
  for (const { workspace } of [finished, other]) await workspace.close();
  const backup = `${getStateDirectory(repo, inPlace)}/backup`;
  expect(await cleanProject(repo.root)).toMatchObject({
    sandboxCount: 1,
    runCount: 2,
    keptBackups: [backup],
    activeProcessIds: [process.pid],
  });
  const listExisting = ({ workspace, sandbox }) =>
    [sandbox.root, getStateDirectory(repo, workspace)].map(fs.existsSync);
  expect([finished, live, other].flatMap(listExisting)).toEqual([false, false, true, true, true, true]);
  expect(fs.readFileSync(`${backup}/.gitignore`, 'utf8')).toBe('.env*\n');
});
