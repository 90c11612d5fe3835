import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decideVerdict } from '../../src/verdict/decide-verdict.js';
import { getRequiredFailureCount } from '../../src/verdict/flake-policy.js';

const defaultPolicy = { flakeCount: 0, passedRunCount: 0, passCounts: new Map(), requiresExclusiveFailure: false };
const createCheckpoint = (unit) => ({ kind: 'checkpoint', unit, checkpoint: 1, activation: 'switch' });
const createUnits = (...units) => ({ kind: 'units', units });
const command = { kind: 'command' };
const passed = { outcome: 'passed', failures: [] };
const failIn = (unit, name = 'test') => ({ outcome: 'failed', failures: [{ unit, test: name, testIndex: 0 }] });
const listUnits = (target) => target.units ?? (target.unit ? [target.unit] : undefined);

/** Makes the runs that `decideVerdict` asks for, with the results that `execute` gives. */
function simulateRuns(selection, execute, { policy = {}, choose = (requests) => requests[0] } = {}) {
  const runs = [];
  const wholeSelection = { checks: [], targets: [command], finalTargets: [], visibility: 'loaded', ...selection };
  while (runs.length < 200) {
    const decision = decideVerdict(wholeSelection, runs, { ...defaultPolicy, ...policy });
    if (decision.kind === 'verdict') return { ...decision.verdict, requests: runs.map(({ request }) => request) };
    const request = choose(decision.requests);
    runs.push({ ...execute(request, runs.length), request, startTime: runs.length, endTime: runs.length + 0.5 });
  }
  throw new Error('No verdict after 200 runs.');
}

const withMutant = (getResult) => (request, index) =>
  request.variant === 'mutant' ? getResult(request, index) : passed;

test('a catch needs three failures of one test, then a control', () => {
  const { status, caughtBy, requests } = simulateRuns(
    {},
    withMutant(() => failIn('a')),
  );
  expect([status, caughtBy]).toEqual(['caught', ['a > test']]);
  expect(requests.map(({ variant }) => variant)).toEqual(['mutant', 'mutant', 'mutant', 'original']);
});

test('failures of different tests, or a failure and a pass, are flaky', () => {
  expect(
    simulateRuns(
      {},
      withMutant((_, index) => failIn('a', `test ${index}`)),
    ).status,
  ).toBe('flaky');
  expect(
    simulateRuns(
      {},
      withMutant((_, index) => (index < 2 ? failIn('a') : passed)),
    ).status,
  ).toBe('flaky');
});

test('a catch in one unit outranks a flake in another', () => {
  const execute = withMutant(({ target }, index) =>
    target.unit === 'b' || index === 0 ? failIn(target.unit) : passed,
  );
  expect(simulateRuns({ targets: ['a', 'b'].map(createCheckpoint) }, execute).status).toBe('caught');
});

test.each(['failed', 'timeout', 'compile-error'])('a run that is %s without the mutant too is an error', (outcome) => {
  const { status, requests } = simulateRuns({ targets: [createCheckpoint('a')] }, () => ({ ...failIn('a'), outcome }));
  expect(status).toBe('error');
  expect(requests.at(-1)).toMatchObject({ variant: 'original', target: command });
});

test('a mutant that passes under the full time limit survives, and one that does not is a timeout', () => {
  const timeout = { outcome: 'timeout', failures: [] };
  expect(
    simulateRuns(
      {},
      withMutant(({ hasShortTimeout }) => (hasShortTimeout ? timeout : passed)),
    ).status,
  ).toBe('survived');
  const hang = simulateRuns(
    { targets: [createCheckpoint('a')] },
    withMutant(() => timeout),
  );
  expect([hang.status, hang.verifiedBy]).toEqual(['timeout', 'test-units']);
});

test('a run that writes what another unit reads is repeated as the whole command', () => {
  const execute = withMutant(({ target }) =>
    target.kind === 'command' ? failIn('b') : { ...passed, affectsOtherUnits: true },
  );
  expect(simulateRuns({ targets: [createUnits('a')] }, execute)).toMatchObject({
    status: 'caught',
    verifiedBy: 'command',
  });
});

test('final targets run last, and can catch the mutant', () => {
  const execute = withMutant(({ target }) => (target.kind === 'units' ? failIn('*', undefined) : passed));
  expect(simulateRuns({ targets: [createCheckpoint('a')], finalTargets: [createUnits('*')] }, execute).status).toBe(
    'caught',
  );
});

test('where runs may interfere, a failure that does not happen alone is discarded', () => {
  const execute = withMutant(({ isExclusive }) => (isExclusive ? passed : failIn('a')));
  expect(simulateRuns({}, execute, { policy: { requiresExclusiveFailure: true } }).status).toBe('survived');
});

describe('checks', () => {
  const failCheck = (commandResult) =>
    withMutant(({ target }) => (target.kind === 'check' ? { outcome: 'compile-error', failures: [] } : commandResult));
  const createSelection = (isInferred) => ({
    checks: [{ command: 'lint', isInferred }],
    targets: [createCheckpoint('a')],
  });

  test.each([
    [false, passed, 'invalid'],
    [true, passed, 'survived'],
    [true, failIn('a'), 'caught'],
    [true, { outcome: 'failed', failures: [{ unit: '*' }] }, 'invalid'],
  ])('a failed check, inferred: %s, with a command that gives %j, is %s', (isInferred, commandResult, expected) => {
    expect(simulateRuns(createSelection(isInferred), failCheck(commandResult)).status).toBe(expected);
  });
});

test.each([
  [{}, failIn('a'), { status: 'survived', reason: undefined }],
  [{}, passed, { status: 'survived', reason: 'not-reached' }],
  [{ errorIfUnloaded: 'hidden' }, passed, { status: 'error', detail: 'hidden' }],
  [{ errorIfPassed: 'server' }, failIn('a'), { status: 'error', detail: 'server' }],
])('with unknown visibility and %j, a broken file that gives %j means %j', (selection, brokenResult, expected) => {
  const execute = ({ variant }) => (variant === 'broken-file' ? brokenResult : passed);
  expect(simulateRuns({ visibility: 'unknown', ...selection }, execute)).toMatchObject(expected);
});

test('the verdict depends on neither the order of the runs nor the targets that fall back', async () => {
  const unit = fc.record({
    fails: fc.boolean(),
    forkCrashes: fc.boolean(),
    failsAlone: fc.boolean(),
    isForkable: fc.boolean(),
  });
  await fc.assert(
    fc.property(
      fc.array(unit, { maxLength: 5 }),
      fc.array(fc.nat(), { minLength: 200, maxLength: 200 }),
      (units, choices) => {
        const targets = units.map(({ isForkable }, index) =>
          (isForkable ? createCheckpoint : createUnits)(String(index)),
        );
        const execute = ({ target, variant }) => {
          if (target.kind === 'checkpoint' && units[target.unit].forkCrashes)
            return { outcome: 'runner-error', failures: [] };
          const hasFailure = (name) =>
            (variant === 'mutant' && units[name].fails) || (target.kind !== 'command' && units[name].failsAlone);
          const failedUnit = (listUnits(target) ?? Object.keys(units)).find(hasFailure);
          return failedUnit ? failIn(failedUnit) : passed;
        };
        const { status } = simulateRuns({ targets }, execute, {
          choose: (requests) => requests[choices.pop() % requests.length],
        });
        expect(status).toBe(units.some(({ fails }) => fails) ? 'caught' : 'survived');
      },
    ),
    { seed: 12, numRuns: 500 },
  );
});

test('the required failures make a flake of up to 10% explain a catch less than once in a thousand', () => {
  for (const passCount of [1, 2, 10, 22, 23, 100, 10_000]) {
    const count = getRequiredFailureCount({ unit: 'a' }, { ...defaultPolicy, passCounts: new Map([['a', passCount]]) });
    expect(count).toBe(passCount < 23 ? 3 : 2);
    for (let rate = 0.001; rate <= 0.1; rate += 0.001)
      expect((1 - rate) ** passCount * rate ** count).toBeLessThan(1e-3);
  }
});

test('`confirm` sets the repeats until a flake is seen', () => {
  expect(getRequiredFailureCount({ unit: 'a' }, { ...defaultPolicy, confirmationCount: 0 })).toBe(1);
  expect(getRequiredFailureCount({ unit: 'a' }, { ...defaultPolicy, confirmationCount: 0, flakeCount: 1 })).toBe(7);
});
