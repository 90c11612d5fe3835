import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { readBaselineTail } from '../../src/cli/log-tail.js';
import { reportFormats } from '../../src/reporters/index.js';
import { reduce } from '../../src/tui/reducer/index.js';
import { executeTask } from '../../src/tui/tasks.js';
import { createMutantResult, createResults, createSuiteResult } from '../reporters/samples.js';
import { parseWorkflowCommands } from '../reporters/tools.js';
import { createRepository, createScratchDirectory } from '../support/repo.js';
import { createState, endRun, pressKeys, renderScreen } from '../tui/support.js';

const secret = 'TOKEN=hunter2';
const listReportFlags = (directory) => reportFormats.map((format) => `--report=${format}=${directory}/${format}`);

test.each([
  ['stdout', []],
  ['stderr', ['--json']],
])("the end of a failed baseline's output goes to %s and to no file", async (stream, flags) => {
  const output = `first line\n${'x'.repeat(8000)}\n::error::injected\n\x07${secret}\n`;
  const repo = createRepository({ 'a.txt': 'one\n', 'output.txt': output, 'test.sh': 'cat output.txt; exit 1\n' });
  const directory = createScratchDirectory();
  const run = await repo.mutant(['run', '-', '--test', 'sh test.sh', ...flags, ...listReportFlags(directory)], {
    input: JSON.stringify({ mutants: [{ file: 'a.txt', find: 'one', replace: 'two' }] }),
    stdin: 'pipe',
    env: { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: path.join(directory, 'summary') },
  });
  expect(run.exitCode, run.all).toBe(3);
  expect(run[stream]).toContain(`│ ␇${secret}`);
  expect(run[stream]).not.toContain('first line');
  expect(run[stream === 'stdout' ? 'stderr' : 'stdout']).not.toContain(secret);
  expect(parseWorkflowCommands(run[stream])).toMatchObject([{ name: 'warning', title: 'Incomplete mutation run' }]);
  for (const name of [...reportFormats, 'summary']) {
    expect(fs.readFileSync(path.join(directory, name), 'utf8'), name).not.toContain(secret);
  }
  const { log } = JSON.parse(fs.readFileSync(path.join(directory, 'json'), 'utf8')).suites[0].baseline;
  expect(fs.readFileSync(log, 'utf8')).toContain('first line');
});

test.each(['red', 'not-run'])(
  "mutant report shows a %s baseline's detail in every format, and reads no log",
  async (status) => {
    const repo = createRepository({ 'private.txt': secret });
    const baseline = {
      status,
      seconds: 1,
      detail: `Install the packages in ${repo.root}.`,
      log: repo.path('private.txt'),
    };
    repo.write({
      'results.json': createResults([createMutantResult({ status: 'not-run' })], {
        suites: [createSuiteResult({ baseline })],
      }),
    });
    const directory = createScratchDirectory();
    const { all } = await repo.mutant(['report', 'results.json', ...listReportFlags(directory)]);
    expect(all).toContain(baseline.detail);
    expect(all).not.toContain(secret);
    for (const format of reportFormats) {
      const content = fs.readFileSync(path.join(directory, format), 'utf8');
      expect(content, format).toContain(format === 'json' ? baseline.detail : 'Install the packages in ..');
      expect(content, format).not.toContain(secret);
    }
  },
);

test("the terminal UI shows the end of a failed baseline's log, then its detail", async () => {
  const log = path.join(createScratchDirectory(), 'baseline.log');
  fs.writeFileSync(log, 'SyntaxError: oops\n');
  const baseline = { status: 'red', seconds: 1, detail: 'Install the packages.', log };
  const state = endRun(pressKeys(createState(), 'enter'), [], { suites: [createSuiteResult({ baseline })] });
  const action = await executeTask(state.effects.at(-1), { services: { readBaselineTail }, getState: () => state });
  expect(renderScreen(reduce(state, action))).toMatch(
    /fail without any mutant.*SyntaxError: oops.*Install the packages/s,
  );
});

test('a missing log gives a message, not an exception', async () => {
  expect(await readBaselineTail(path.join(createScratchDirectory(), 'missing.log'))).toMatch(
    /^Cannot read the log: .*ENOENT/,
  );
});
