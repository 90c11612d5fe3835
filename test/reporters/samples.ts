import { formatHunks } from '../../src/plan/diff.js';

export const source = 'export function fee(total) {\n  if (total > 100) return 0;\n  return 5;\n}\n';

/** Text that ends an element, a fence, a table cell or a command in one format or another. */
export const markupText =
  '</script><img src=x onerror=alert(1)> ]]> <!-- | a | ``` ` ``````\n::error::x ##[error]y %0A {0} [a](1) @octocat #12 $(id) \'q\' "d" \\ &amp; größe 日本 😀';

export function createMutantResult(fields = {}) {
  const start = source.indexOf('total > 100');
  return {
    id: 'a1',
    operator: 'move-bound',
    decision: 'accept',
    claim: 'a total of exactly 100 pays the fee',
    file: 'src/fee.js',
    line: 40,
    find: 'total > 100',
    replace: 'total >= 100',
    status: 'caught',
    location: { start: { line: 2, column: 7 }, end: { line: 2, column: 18 } },
    diff: formatHunks(source, [{ start, end: start + 11, text: fields.replace ?? 'total >= 100' }]),
    ...fields,
  };
}

export function createSurvivor(fields = {}) {
  return createMutantResult({
    status: 'survived',
    reproduce: `npx mutant --only ${fields.id ?? 'a1'} --allow-dirty`,
    ...fields,
  });
}

export function createSuiteResult(fields = {}) {
  return {
    command: 'npm test',
    directory: '.',
    engine: 'vitest',
    baseline: { status: 'green', seconds: 1.2 },
    ...fields,
  };
}

export function createResults(mutants, fields = {}) {
  return {
    version: 1,
    base: { ref: 'origin/main', commit: '1234567'.padEnd(40, '0') },
    suites: [createSuiteResult()],
    mutants,
    problems: [],
    notes: [],
    flakyTests: [],
    unloadedFiles: [],
    tree: { identical: true, files: 5052, changed: [] },
    seconds: { total: 3.5, afterBaseline: 2 },
    sources: Object.fromEntries(mutants.map(({ file }) => [file, source])),
    ...fields,
  };
}

export function createResultsWithEveryStatus() {
  return createResults([
    createMutantResult({ id: 'caught', caughtBy: ['fee > is free over 100'] }),
    createSurvivor({ id: 'survived', reason: 'unnoticed', reachedBy: ['fee > runs'] }),
    createSurvivor({ id: 'unreached', reason: 'not-reached', operator: 'invert-guard' }),
    createSurvivor({ id: 'flaky', status: 'flaky' }),
    createMutantResult({ id: 'timeout', status: 'timeout' }),
    createMutantResult({ id: 'invalid', status: 'invalid', detail: 'It fails the check command.' }),
    createMutantResult({
      id: 'stale',
      status: 'stale',
      location: undefined,
      diff: undefined,
      detail: 'Its code is gone.',
    }),
    createMutantResult({ id: 'error', status: 'error', detail: 'The command was not found.' }),
    createMutantResult({ id: 'known', status: 'skipped', decision: 'known-gap', note: 'needs a real clock' }),
    createMutantResult({ id: 'late', status: 'not-run', detail: 'The budget was spent.' }),
  ]);
}

/** Returns results with `text` in every field that a user, a plan or a test controls. */
export function createResultsFilledWith(text, file = 'src/a b,c:%<i>#größe.js') {
  const fields = { file, operator: text, claim: text, replace: text, gap: text, note: text, detail: text };
  const survivorFields = {
    ...fields,
    reason: 'unnoticed',
    reachedBy: [text],
    reproduce: `mutant ${JSON.stringify(text)}`,
  };
  return createResults(
    [
      createSurvivor({ ...survivorFields, id: 'one' }),
      createSurvivor({ ...survivorFields, id: 'two' }),
      createMutantResult({ ...fields, id: text, caughtBy: [text] }),
      createMutantResult({ ...fields, id: 'four', status: 'error' }),
    ],
    {
      base: { ref: text, commit: 'f'.repeat(40) },
      suites: [createSuiteResult({ command: text, fallback: text })],
      problems: [text],
      notes: [text],
      flakyTests: [text],
      diffNotes: { notAnalysed: [{ file, reason: text }], unprobed: [], warnings: [text] },
      sources: { [file]: `${source}/* ${text} */\n` },
    },
  );
}

export const createResultsWithStatuses = (statuses, fields = {}) =>
  createResults(
    statuses.map((status, index) => createMutantResult({ id: `m${index}`, status })),
    fields,
  );
