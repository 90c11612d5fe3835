import * as fc from 'fast-check';
import { renderToString } from 'ink';
import { createElement } from 'react';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { Lines } from '../../src/tui/components/text.js';
import { countRows } from '../../src/tui/content/text.js';
import { reduce } from '../../src/tui/reducer/index.js';
import { createProposal } from '../plan/support.js';
import { createResults, createState, endRun, pasteText, pressKeys, renderFrame, renderScreen } from './support.js';

test('the review at 80×24', () => {
  expect(`\n${renderScreen(pressKeys(createState(), 'j space ] j'))}\n`).toMatchInlineSnapshot(`
    "
     mutant  base main  test npm test                               5 of 6 accepted
    ─ Review ───────────────────────────────────────────────────────────────── 5/6 ─
     safe() in src/rows.js                                                      2/3
      [ ]    3 safe(r.b)
      [x]    4 safe(r.c)
     src/fees.js                                                                2/2
      [x]    2 a negative total is refused
    > [x]    3 member, true matters
     src/rows.js                                                                1/1
      [x]    5 .filter(Boolean) matters
    ─ src/fees.js:3  drop-argument ────────────────────────────────────── 1a7555bd ─
     member, true matters
     1   export function fee(total, member) {
     2     if (total < 0) throw new Error();
     3 -   return total > 100 ? 0 : rate(member, true);
       +   return total > 100 ? 0 : rate(member);
     4   }
     Base had: rate(member)




    ────────────────────────────────────────────────────────────────────────────────
     space toggle  enter run  e edit  n new  s save  / search  ? help  q quit
    "
  `);
});

test('the run shows progress, the time left and verdicts as they arrive', () => {
  const running = pressKeys(createState(), 'enter');
  const [mutant] = createResults(running, ['survived']).mutants;
  const emitVerdict = (state, status) =>
    reduce(state, {
      type: 'run-event',
      event: {
        type: 'verdict',
        mutant: { ...mutant, status },
        progress: { done: 3, total: 6, survivors: 1, secondsLeft: 75 },
      },
    });
  const screen = renderScreen(emitVerdict(emitVerdict(running, 'caught'), 'survived'));
  expect(screen).toMatch(
    /about 1 min 15 s left ─\n █{37}░{37} 3\/6\n Starting\n.*1 survivor so far.*\n survived src\/fees.js:2 +a negative total/,
  );
  expect(screen).not.toContain('caught');
});

test.each([
  [40, 12],
  [80, 24],
])('at %i×%i the whole phase stays visible while verdicts arrive', (columns, rows) => {
  const text =
    'Testing 19 mutants in about 12 s, with vitest, without checkpoints (a test file starts a worker thread, which a forked process would not have)';
  let state = pressKeys(createState({ size: { columns, rows } }), 'enter');
  const [mutant] = createResults(state, []).mutants;
  state = reduce(state, { type: 'run-event', event: { type: 'phase', text } });
  for (let done = 1; done <= 30; done++) {
    const event = {
      type: 'verdict',
      mutant: { ...mutant, id: `id-${done}`, claim: `claim ${done}` },
      progress: { done, total: 30, survivors: 0 },
    };
    state = reduce(state, { type: 'run-event', event });
  }
  for (const screen of [renderScreen(state), renderScreen(pressKeys(state, 'escape'))]) {
    expect(screen.replace(/\s+/g, ' ')).toContain(text);
    expect(screen).toMatch(/claim 30\n─+\n esc/);
  }
});

test('the progress bar shrinks when a provisional verdict is retracted', () => {
  const running = pressKeys(createState(), 'enter');
  const [mutant] = createResults(running, []).mutants;
  const emitProgress = (state, done) =>
    reduce(state, {
      type: 'run-event',
      event: { type: 'verdict', mutant, progress: { done, total: 6, survivors: 0 } },
    });
  expect(renderScreen(emitProgress(emitProgress(running, 6), 3))).toMatch(/ █{37}░{37} 3\/6/);
});

test('the pager scrolls by row through a line that is taller than the window', () => {
  const text = Array.from({ length: 600 }, (_, index) => `word${index}`).join(' ');
  const log = reduce(createState({ size: { columns: 40, rows: 12 } }), { type: 'log-read', title: 'Log', text });
  const getBodyRows = (state) => renderScreen(state).split('\n').slice(2, -2);
  expect(getBodyRows(log).at(-1)).toMatch(/word599$/);
  expect(getBodyRows(pressKeys(log, 'g'))[0]).toMatch(/^word0 /);
  expect(getBodyRows(pressKeys(log, 'g j')).slice(0, -1)).toEqual(getBodyRows(pressKeys(log, 'g')).slice(1));
});

test('countRows equals the number of rows that Ink renders', async () => {
  const unit = fc.constantFrom('word ', ' ', 'x'.repeat(25), '日本語', '👩‍👩‍👧', '\t', '\u001B');
  const spans = fc.array(fc.record({ text: fc.string({ unit, maxLength: 20 }), bold: fc.boolean() }), { maxLength: 4 });
  await fc.assert(
    fc.property(spans, fc.integer({ min: 40, max: 100 }), (spans, columns) => {
      const line = { gutter: { text: ' 1 - ' }, spans };
      const frame = renderToString(createElement(Lines, { lines: [line] }), { columns });
      expect(countRows(line, columns)).toBe(frame.split('\n').length);
    }),
    { seed: 4 },
  );
});

test('hints that do not fit are omitted, except for help and quit', () => {
  const screen = renderScreen(createState({ size: { columns: 40, rows: 12 } }));
  expect(screen.split('\n').at(-1)).toMatch(/^ space toggle +\? help {2}q quit$/);
});

test('triage counts the verdicts and shows the survival reason', () => {
  const screen = renderScreen(
    endRun(pressKeys(createState(), 'enter'), ['survived', 'timeout'], { unloadedFiles: ['src/fees.js'] }),
  );
  expect(screen).toContain('Triage: 4 caught, 1 survived, 1 timeout');
  expect(screen).toContain('Why: No test loads this file.');
});

test('an edit is previewed as it is typed', () => {
  const state = pasteText(pressKeys(createState(), 'e ctrl+u'), "'日本'");
  expect(renderScreen(state)).toMatch(/\+ +'日本',/);
});

test('help lists every key on one screen', () => {
  const screen = renderScreen(pressKeys(createState(), '?'));
  for (const text of ['Accept or skip', 'Back to the last verdicts', 'Quit']) expect(screen).toContain(text);
});

test('a change in the middle of a long line is visible', () => {
  const text = `const a = [${'1, '.repeat(5000)}limit, ${'2, '.repeat(5000)}];\n`;
  expect(
    renderScreen(
      createState({ sources: { 'a.js': text }, proposals: [createProposal(text, 'limit', 'other', { claim: 'c' })] }),
    ),
  ).toMatch(/limit.*other/s);
});

test('a stale mutant is marked, with the reason', () => {
  const state = reduce(createState(), { type: 'sources-read', sources: new Map([['src/rows.js', { text: '' }]]) });
  expect(renderScreen(state)).toMatch(/\(stale\).*Stale: Its code is no longer in the file/s);
});

test('for any text, keys and size, a frame fills the window and contains no control character', async () => {
  const unsafeText = fc.string({
    maxLength: 60,
    size: 'max',
    unit: fc.constantFrom(
      '\u001B[2J',
      '\u001B]0;t\u0007',
      '\u009B',
      '\r',
      '\t',
      '\n',
      '\u202E',
      '日本語',
      '👩‍👩‍👧',
      'é',
      'word ',
      'x',
    ),
  });
  const keys = fc.array(fc.constantFrom(...'j G space e v ? / n x q s enter escape c u a b'.split(' ')), {
    minLength: 1,
    maxLength: 6,
  });
  const size = fc.record({ columns: fc.integer({ min: 40, max: 130 }), rows: fc.integer({ min: 12, max: 40 }) });
  await fc.assert(
    fc.property(unsafeText, keys, size, (text, names, size) => {
      const source = `${text}\nfind${text}\n`;
      const file = `${text}.txt`;
      const proposals = [
        createProposal(source, `find${text}`, text, {
          file,
          claim: text,
          was: text,
          operator: text,
          helper: { name: text },
        }),
      ];
      const review = createState({ sources: { [file]: source }, proposals, size });
      const triage = endRun(pressKeys(review, 'enter'), ['survived']);
      const log = reduce(triage, { type: 'log-read', title: text, text });
      for (const state of [
        pasteText(pressKeys(review, names.join(' ')), text),
        pressKeys(triage, names.join(' ')),
        log,
      ]) {
        const rows = renderFrame(state).split('\n');
        expect(rows).toHaveLength(size.rows);
        expect(Math.max(...rows.map((row) => stringWidth(row)))).toBeLessThanOrEqual(size.columns);
        expect(
          rows
            .join('')
            .replaceAll('\u001B', 'ESC')
            .replace(/ESC\[\d+m/g, ''),
        ).not.toMatch(/ESC|[\p{Cc}\u202E]/u);
      }
    }),
    { seed: 4, numRuns: 30 },
  );
});

test('a window that is too small shows the minimum size', () => {
  expect(renderScreen(createState({ size: { columns: 39, rows: 5 } }))).toBe('Make the window at least 40×12.\n\n\n\n');
});

test('a change too tall for the pane shows both removed and added lines', () => {
  const block = `{\n${'  step();\n'.repeat(60)}}`;
  const text = `if (a) ${block}\n`;
  const screen = renderScreen(
    createState({ sources: { 'a.js': text }, proposals: [createProposal(text, block, 'stop();', { claim: 'c' })] }),
  );
  expect(screen).toMatch(/- if \(a\) \{.*v shows all of it.*\+ if \(a\) stop/s);
});

test('a mutant with several edits that overflows the pane has one overflow notice', () => {
  const block = `{\n${'  step();\n'.repeat(60)}}`;
  const source = `if (a) ${block}\nend();\n`;
  const withOneEdit = createProposal(source, block, 'stop();', { claim: 'c' });
  const edits = [...withOneEdit.edits, ...createProposal(source, 'end()', 'exit()').edits];
  const state = createState({ sources: { 'a.js': source }, proposals: [{ ...withOneEdit, edits }] });
  expect(state.mutants[0].edits).toHaveLength(1);
  expect(renderScreen(state).match(/v shows all of it/g)).toHaveLength(1);
  expect(renderScreen(pressKeys(state, 'v G'))).toContain('exit();');
});
