import { expect, test } from 'vitest';
import {
  findCompilerMessage,
  findLoadError,
  parseFailedTests,
  parsePassCount,
} from '../../../src/runners/command/test-output.js';

test.each([
  ['not ok 1 - adds\nnot ok 2 - later # TODO', ['adds']],
  ['✖ adds (1.2ms)\n✖ failing tests:\n✖ adds (1.2ms)', ['adds']],
  [' FAIL  a.test.js > sums > adds', ['a.test.js > sums > adds']],
  ['  ● Console\n  ● sums › adds', ['sums › adds']],
  ['  1) sums\n       adds:\n     AssertionError', ['sums > adds']],
  ['FAILED test_a.py::test_adds - assert', ['test_a.py::test_adds']],
  ['--- FAIL: TestAdds (0.00s)', ['TestAdds']],
  ['  ✘ [fail]: sums › adds', ['sums › adds']],
  ['(fail) sums > adds [0.10ms]', ['sums > adds']],
  ['adds ... FAILED (2ms)', ['adds']],
  ['test sums::adds ... FAILED', ['sums::adds']],
])('the failing tests in %j', (output, names) => {
  expect(parseFailedTests(output)).toEqual(names);
});

test.each([
  ['# pass 3\n# pass  2', 5],
  ['ok 1 - script.js\n# pass 1', 1],
  ['  0 passing (1ms)', 0],
  ['      Tests  1 failed | 12 passed (13)', 12],
  ['      Tests  3 skipped (3)', 0],
  ['Tests:       2 skipped, 2 total', 0],
  ['No test files found, exiting with code 0', 0],
  ['=== 1 failed, 10 passed in 0.10s ===', 10],
  ['2 deselected in 0.01s', 0],
  ['test result: ok. 0 passed\ntest result: ok. 4 passed', 4],
  ['  3 tests passed', 3],
  ['ok | 2 passed | 0 failed (5ms)', 2],
  ['ok  \tx\t0.1s\nok  \ty\t0.1s [no tests to run]', 1],
  ['all good', undefined],
])('the tests passed in %j', (output, count) => {
  expect(parsePassCount(output)).toBe(count);
});

test.each([
  ['src/a.ts(1,2): error TS2322: no', true],
  ['FAIL\texample.com/a [build failed]', true],
  ['error: could not compile `a`', true],
  ["lib/a.c:3:1: error: expected ';'", true],
  ['./a.c: line 3: syntax error near `fi`', true],
  ["other.c:3:1: error: expected ';'", false],
  ['SyntaxError: Unexpected token in JSON', false],
])('%j is a build error of a.c: %s', (output, expected) => {
  const files = ['lib/a.c', 'b.ts'];
  expect((findLoadError(output, files) ?? findCompilerMessage(output, files)) !== undefined).toBe(expected);
});

test.each([
  "    219|     const output = 'a.ts(1,1): error TS2322: no';",
  "    > 7 |   expect(output).toBe('a.ts(1,1): error TS2322: no');",
  '+ a.ts(1,1): error TS2322: no',
  '    Received string: "a.ts:1:1: error: no"',
  "  actual: 'a.ts(1,1): error TS2322: no'",
  "AssertionError: expected 'a.ts(1,1): error TS2322: no' to be ''",
])('a failed test that quotes a compiler is no build error: %s', (line) => {
  expect(findCompilerMessage(`FAIL a.test.ts\n${line}\n`, ['a.ts'])).toBeUndefined();
});
