import fs from 'node:fs';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import picomatch from 'picomatch';
import type { MutantResult } from '../../src/core/results.js';
import { applyEdits } from '../../src/core/text.js';
import { locateMutant } from '../../src/plan/locate.js';
import { isDetected } from '../../src/reporters/findings.js';
import { createTemporaryDirectory, removeTree, runGit } from './scratch.js';
import type { Workload } from './workload.js';

interface TestOutcome {
  passed: boolean;
  /** Undefined when the runner died before its summary. */
  failures?: string[];
}

// As printed by tape, node:test, mocha, jasmine, jest and vitest.
const summaryLine = /^\s*([#ℹ] fail|\d+ failing|\d+ specs?,|Test (Suites:|Files) .*failed)/m;
const failureLine = /^\s*(?:not ok \d+|\d+\)|[●✖]|FAIL) +(.+?)(?: \([\d.]+ ?m?s\))?$/gm;

const timeoutSeconds = 90;

async function runTests(command: string, cwd: string): Promise<TestOutcome> {
  const child = execa(command, { cwd, shell: true, stdin: 'ignore', all: true, reject: false, detached: true });
  // A failing suite can leave a server open and never exit.
  const timer = setTimeout(() => process.kill(-(child.pid as number), 'SIGKILL'), 1000 * timeoutSeconds);
  const { exitCode, all } = await child;
  clearTimeout(timer);
  const output = stripVTControlCharacters(all);
  const failures = [...output.matchAll(failureLine)].map((match) => match[1] as string);
  return { passed: exitCode === 0, failures: summaryLine.test(output) && failures.length > 0 ? failures : undefined };
}

/** Old tests that assert the old behaviour fail without any mutant, so only an additional failure is a catch. */
function hasNoNewFailures(mutated: TestOutcome, unmutated: TestOutcome): boolean {
  return mutated.failures?.every((name) => unmutated.failures?.includes(name)) ?? false;
}

async function checkOutWithOldTests({ directory, testFiles }: Workload): Promise<string> {
  const cloneDirectory = createTemporaryDirectory();
  await runGit(cloneDirectory, 'clone', '-q', '--shared', directory, '.');
  fs.symlinkSync(path.join(directory, 'node_modules'), path.join(cloneDirectory, 'node_modules'));
  const changed = await runGit(cloneDirectory, 'diff', '--name-only', '--no-renames', '-z', 'origin/main', 'HEAD');
  const tests = changed.split('\0').filter((file) => file && picomatch.isMatch(file, testFiles));
  if (tests.length > 0)
    await runGit(cloneDirectory, '--literal-pathspecs', 'restore', '--source=origin/main', '--', ...tests);
  return cloneDirectory;
}

/** The best-ranked detected mutant that survives the tests as they were before the change, under every command. */
export async function findNewlyCaught(
  workload: Workload,
  mutants: MutantResult[],
  commands: string[] = ['npm test'],
): Promise<MutantResult | undefined> {
  const caught = mutants.filter(isDetected).toSorted((a, b) => (b.rank ?? 0) - (a.rank ?? 0));
  const cloneDirectory = await checkOutWithOldTests(workload);
  const unmutated = new Map<string, TestOutcome>();

  async function survivesAllCommands(mutant: MutantResult): Promise<boolean> {
    const file = path.join(cloneDirectory, mutant.file);
    const text = fs.readFileSync(file, 'utf8');
    const located = locateMutant(mutant, () => ({ text }));
    if ('stale' in located) throw new Error(`Mutant ${mutant.id} is stale: ${located.stale}`);
    for (const command of commands) {
      fs.writeFileSync(file, applyEdits(text, located.edits));
      const mutated = await runTests(command, cloneDirectory);
      fs.writeFileSync(file, text);
      if (mutated.passed) continue;
      const control = unmutated.get(command) ?? (await runTests(command, cloneDirectory));
      unmutated.set(command, control);
      if (!hasNoNewFailures(mutated, control)) return false;
    }
    return true;
  }

  try {
    for (const mutant of caught) if (await survivesAllCommands(mutant)) return mutant;
    return undefined;
  } finally {
    removeTree(cloneDirectory);
  }
}
