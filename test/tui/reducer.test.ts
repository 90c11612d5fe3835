import { describe, expect, test } from 'vitest';
import { exitCodeOf } from '../../src/core/exit-code.js';
import { decodeInput, decodePaste } from '../../src/tui/keys.js';
import { reduce } from '../../src/tui/reducer/index.js';
import { applyKeyToInput, createTextInput } from '../../src/tui/reducer/text-input.js';
import { expandRerunIds, getFinalResults } from '../../src/tui/results.js';
import { getMutantList, getSelectedMutant } from '../../src/tui/selectors.js';
import { applyMutant } from '../plan/support.js';
import { createCallSiteProposal, createMutants, createState, endRun, files, pasteText, pressKeys } from './support.js';

// Plan order: two mutants of fees.js, three call sites of safe() (which are listed first), then `.filter`.
const getDecisionInitials = (state) => state.mutants.map(({ decision }) => decision[0]).join('');
const getListedCode = (state) => getMutantList(state).mutants.map(({ find }) => find);

describe('review', () => {
  test('groups by helper for three or more call sites, and by file otherwise', () => {
    expect(
      getMutantList(createState()).groups.map(({ helper, file, mutants }) => [helper, file, mutants.length]),
    ).toEqual([
      ['safe', 'src/rows.js', 3],
      [undefined, 'src/fees.js', 2],
      [undefined, 'src/rows.js', 1],
    ]);
  });

  test.each([
    ['k', 'safe(r.a)'],
    ['j down up', 'safe(r.b)'],
    ['G j', '.filter(Boolean)'],
    ['G g', 'safe(r.a)'],
    ['right', 'total < 0'],
    ['] ] ] [', 'total < 0'],
    ['pagedown', '.filter(Boolean)'],
  ])('%s moves to %s', (keys, find) => {
    expect(getSelectedMutant(pressKeys(createState(), keys)).find).toBe(find);
  });

  test.each([
    ['j', 'aaaaaa'],
    ['space', 'aasaaa'],
    ['space space', 'aaaaaa'],
    ['f', 'aassss'],
    ['space h', 'aasssa'],
    ['h h', 'aaaaaa'],
    ['G o', 'saaaas'],
    ['a space', 'ssasss'],
    ['space G f u', 'aasaaa'],
    ['space G f u u u U', 'aasaaa'],
    ['/ t o t a l enter a escape', 'saaaaa'],
    ['x w h y enter a space', 'ssksss'],
  ])('%s gives %s', (keys, expected) => {
    expect(getDecisionInitials(pressKeys(createState(), keys))).toBe(expected);
  });

  test('search narrows as it is typed, and Esc clears it', () => {
    const searching = pasteText(pressKeys(createState(), '/'), 'FEES drop');
    expect(getListedCode(searching)).toEqual(['member, true']);
    expect(getListedCode(pressKeys(searching, 'escape'))).toHaveLength(6);
    expect(getSelectedMutant(pressKeys(searching, 'enter escape')).find).toBe('member, true');
  });

  test('Enter runs, unless nothing is accepted', () => {
    expect(pressKeys(createState(), 'space enter')).toMatchObject({
      effects: [{ type: 'run' }],
      activeRun: { progress: { total: 5 } },
    });
    expect(pressKeys(createState(), 'a enter')).toMatchObject({ effects: [], message: { severity: 'error' } });
  });

  test('mutants excluded by --only are neither listed nor toggled', () => {
    const excludedIds = createState()
      .mutants.slice(1)
      .map(({ id }) => id);
    expect(getDecisionInitials(pressKeys(createState({ excludedIds }), 'a'))).toBe('saaaaa');
  });
});

describe('editing', () => {
  const editState = pressKeys(createState(), 'e ctrl+u');

  test('a replacement that does not parse is shown at once, and cannot be kept', () => {
    const invalid = pasteText(editState, 'trim(r.a');
    expect(reduce(invalid, { type: 'typing-paused' }).overlay.error).toMatch(/Does not parse: .*line \d/);
    expect(pressKeys(invalid, 'enter').mutants).toBe(editState.mutants);
    const fixed = pressKeys(invalid, 'enter ) enter');
    expect(getSelectedMutant(fixed)).toMatchObject({
      replace: 'trim(r.a)',
      edited: true,
      id: getSelectedMutant(editState).id,
    });
    expect(pressKeys(fixed, 'u').mutants).toBe(editState.mutants);
  });

  test('a replacement that changes nothing is rejected', () => {
    expect(pressKeys(pasteText(editState, 'safe(r.a)'), 'enter').overlay.error).toContain('equals the original code');
  });

  test('an invalid replacement from the editor stays in the prompt', () => {
    const [effect] = pressKeys(createState(), 'E').effects;
    expect(effect).toMatchObject({ type: 'edit-text', text: 'clean(r.a)' });
    const returned = reduce(createState(), { type: 'text-edited', mutant: effect.mutant, text: 'f(\n(' });
    expect(returned.overlay).toMatchObject({
      input: { text: 'f(\n(' },
      error: expect.stringContaining('Does not parse'),
    });
  });

  test("a new substitute changes all the helper's call sites in one undo step", () => {
    const requested = pressKeys(pasteText(pressKeys(createState(), 'space c ctrl+u'), 'trim'), 'enter');
    expect(requested.effects).toEqual([{ type: 'substitute', helper: 'safe', substitute: 'trim' }]);
    const proposals = createMutants(['a', 'b', 'c'].map((field) => createCallSiteProposal(field, 'trim')));
    const changed = reduce(requested, { ...requested.effects[0], type: 'substitutions-proposed', proposals });
    expect(changed.mutants.slice(2, 5).map(({ replace }) => replace)).toEqual(['trim(r.a)', 'trim(r.b)', 'trim(r.c)']);
    expect(changed.mutants.map(({ id }) => id)).toEqual(requested.mutants.map(({ id }) => id));
    expect([getDecisionInitials(changed), changed.overlay]).toEqual(['aasaaa', undefined]);
    expect(pressKeys(changed, 'u').mutants).toBe(requested.mutants);
  });

  test("the user's own mutant can be added at any line of any file", () => {
    const [{ subject }] = pressKeys(createState(), 'n').effects;
    const picked = pressKeys(
      reduce(createState(), { type: 'files-listed', subject, files: Object.keys(files) }),
      'f e e enter',
    );
    expect(picked.effects).toEqual([{ type: 'read-source', file: 'src/fees.js' }]);
    const line = pressKeys(reduce(picked, { type: 'file-selected', file: 'src/fees.js' }), '3 enter ctrl+u');
    const added = pressKeys(pasteText(line, 'return 1;'), 'enter');
    expect(added.mutants).toHaveLength(7);
    expect(applyMutant(getSelectedMutant(added), files['src/fees.js'])).toContain('Error();\n  return 1;\n}');
  });

  test.each([
    ['a👩‍👩‍👧', 'backspace', 'a|'],
    ['one two', 'ctrl+w', 'one |'],
    ['f(x)', 'home right delete', 'f|x)'],
    ['one two', 'alt+b ctrl+k', 'one |'],
    ['abc\nd', 'up', 'a|bc\nd'],
    ['abc\nd', 'up end down', 'abc\nd|'],
  ])('in a field holding %j, %s gives %j', (text, keys, expected) => {
    const input = keys.split(' ').reduce((next, name) => applyKeyToInput(next, { name }), createTextInput(text));
    expect(`${input.text.slice(0, input.cursor)}|${input.text.slice(input.cursor)}`).toBe(expected);
  });

  test.each([
    ['e\x15a \r', {}, 'e ctrl+u a space enter'],
    ['𝒳É', {}, '𝒳 É'],
    ['u', { ctrl: true }, 'ctrl+u'],
    ['b', { meta: true }, 'alt+b'],
    ['', { leftArrow: true, ctrl: true }, 'ctrl+left'],
    ['', { backspace: true, meta: true }, 'alt+backspace'],
    ['', { pageDown: true }, 'pagedown'],
    ['', { escape: true, meta: true }, 'escape escape'],
  ])('the input %j with the flags %j is decoded as %s', (input, flags, expected) => {
    expect(decodeInput(input, flags).map(({ name }) => name)).toEqual(expected.split(' '));
  });

  test('pasted text never triggers a key binding', () => {
    const key = decodePaste('a\rq');
    expect(key).toEqual({ name: 'paste', text: 'a\nq' });
    expect(reduce(createState(), { type: 'key', key })).toEqual(createState());
  });
});

describe('quitting', () => {
  test('asks for confirmation only if changes would be lost', () => {
    expect(pressKeys(createState(), 'space space q').effects).toEqual([{ type: 'quit' }]);
    expect(pressKeys(createState(), 'space q')).toMatchObject({ effects: [], overlay: { kind: 'confirm-quit' } });
    expect(pressKeys(createState(), 'space q n')).toMatchObject({ effects: [], overlay: undefined });
    expect(pressKeys(createState(), 'space q y').effects).toEqual([{ type: 'quit' }]);
    expect(pressKeys(endRun(pressKeys(createState(), 'e ctrl+u 0 enter enter'), []), 'q').overlay.kind).toBe(
      'confirm-quit',
    );
  });

  test('saves first if requested, and stays if that fails', () => {
    const saving = pressKeys(createState(), 'space q s enter');
    expect(saving.effects).toEqual([{ type: 'save', path: 'mutant-plan.json', overwrite: false, quitAfterSave: true }]);
    expect(reduce(saving, { type: 'task-failed', message: 'disk full' }).overlay.error).toBe('disk full');
    expect(reduce(saving, { ...saving.effects[0], type: 'saved' }).effects.at(-1)).toEqual({ type: 'quit' });
  });
});

describe('triage', () => {
  const triage = endRun(pressKeys(createState(), 'enter'), ['survived', 'survived']);
  const [first, second] = triage.mutants;
  const getFirstTwoStatuses = (state) =>
    getFinalResults(state)
      .mutants.slice(0, 2)
      .map(({ status }) => status);

  test('lists the survivors, or everything', () => {
    expect(getListedCode(triage)).toEqual(['total < 0', 'member, true']);
    expect(getListedCode(pressKeys(triage, 'a'))).toHaveLength(6);
    expect(pressKeys(triage, 'j e l').effects).toMatchObject([
      { type: 'open-file', file: 'src/fees.js', line: 3 },
      { path: '/logs/1' },
    ]);
  });

  test('a re-run changes only the verdicts that were requested, and a newly caught mutant stays listed', () => {
    expect(pressKeys(triage, 'R').effects).toEqual([{ type: 'run', rerunIds: [first.id, second.id] }]);
    const rerun = endRun(pressKeys(triage, 'r'), ['caught', 'skipped']);
    expect(getFirstTwoStatuses(rerun)).toEqual(['caught', 'survived']);
    expect(getListedCode(rerun)).toEqual(getListedCode(triage));
  });

  test('a re-run with a failing baseline reports it and changes no verdict', () => {
    const suites = [{ command: 'npm test', baseline: { status: 'red', detail: 'Install the packages.' } }];
    const rerun = endRun(pressKeys(triage, 'R'), ['not-run', 'not-run'], { suites });
    expect(rerun.overlay).toMatchObject({ title: expect.stringContaining('fail without any mutant') });
    expect(getFirstTwoStatuses(rerun)).toEqual(['survived', 'survived']);
    expect(exitCodeOf(getFinalResults(pressKeys(rerun, 'q x a enter j x a enter')))).toBe(4);
    expect(exitCodeOf(getFinalResults(endRun(pressKeys(rerun, 'q R'), [])))).toBe(0);
  });

  test('a working tree modification is not excludedIds by a later run', () => {
    const tree = { identical: false, files: 2, changed: ['src/fees.js'] };
    const failed = pressKeys(endRun(pressKeys(createState(), 'enter'), ['survived'], { tree }), 'q');
    expect(exitCodeOf(getFinalResults(endRun(pressKeys(failed, 'R'), [])))).toBe(5);
    expect(exitCodeOf(getFinalResults(endRun(pressKeys(failed, 'b enter'), [])))).toBe(5);
  });

  test('a run stopped with Esc is inconclusive, is not reported as a signal, and can be finished', () => {
    const stopping = pressKeys(createState(), 'enter escape');
    expect(stopping.effects.at(-1)).toEqual({ type: 'cancel-run' });
    const stopped = endRun(stopping, ['caught', 'not-run'], { interrupted: 'SIGINT' });
    expect(getFinalResults(stopped).interrupted).toBeUndefined();
    expect(getFinalResults(stopped).mutants[1].detail).toBe('The user stopped the run.');
    expect(exitCodeOf(getFinalResults(stopped))).toBe(4);
    expect(exitCodeOf(getFinalResults(endRun(pressKeys(stopped, 'R'), [])))).toBe(0);
  });

  test.each([
    ['new verdicts', ['caught'], {}],
    ['no verdict', ['not-run', 'not-run'], {}],
    ['a failing baseline', [], { suites: [{ command: 'npm test', baseline: { status: 'red' } }] }],
  ])('the duration includes a re-run with %s', (_, statuses, overrides) => {
    const rerun = endRun(pressKeys(triage, 'R'), statuses, { ...overrides, seconds: { total: 10, afterBaseline: 4 } });
    expect(getFinalResults(rerun).seconds).toEqual({ total: 11, afterBaseline: 5 });
  });

  test('a source file edited in triage has all its mutants run again', () => {
    const edited = reduce(triage, { type: 'sources-read', sources: new Map([['src/fees.js', { text: 'changed' }]]) });
    expect(expandRerunIds(triage, [first.id])).toEqual([first.id]);
    expect(expandRerunIds(edited, [first.id])).toEqual([first.id, second.id]);
  });

  test('a known gap needs a reason, is recorded, stops failing the run, and can be undone', () => {
    expect(pressKeys(triage, 'x enter').overlay.error).toContain('reason');
    const marked = pressKeys(triage, 'x o k enter j x o k enter');
    expect(marked.effects[0]).toMatchObject({
      type: 'record-known-gap',
      after: { id: first.id, decision: 'known-gap', note: 'ok' },
    });
    expect(exitCodeOf(getFinalResults(marked))).toBe(0);
    const undone = pressKeys(marked, 'u');
    expect(undone.effects.at(-1)).toMatchObject({
      type: 'record-known-gap',
      after: { id: second.id, decision: 'accept' },
    });
    expect(getFirstTwoStatuses(undone)).toEqual(['skipped', 'survived']);
  });

  test('a known gap is reverted if writing it fails', () => {
    const reverted = reduce(pressKeys(triage, 'x o k enter'), {
      type: 'known-gap-failed',
      before: first,
      message: 'read-only',
    });
    expect(getFirstTwoStatuses(reverted)).toEqual(['survived', 'survived']);
  });
});

test('f searches longer for the selected survivor, and its example joins the results', () => {
  const triage = endRun(pressKeys(createState(), 'enter'), ['survived']);
  const searching = pressKeys({ ...triage, effects: [] }, 'f');
  const [{ type, survivor }] = searching.effects;
  expect([type, survivor.id]).toEqual(['search-example', triage.mutants[0].id]);
  const example = { call: 'fee(-1)', original: 'throws Error: ', mutant: '5' };
  const finished = reduce(searching, { type: 'search-ended', survivor: { ...survivor, example } });
  expect([finished.activeRun, getFinalResults(finished).mutants[0].example]).toEqual([undefined, example]);
});
