import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { normalizePlan } from '../../src/plan/file.js';
import { applyKnownGaps, getKnownGapsPath, recordGap } from '../../src/plan/known-gaps.js';
import { mergePlans } from '../../src/plan/merge.js';
import { createScratchDirectory } from '../support/repo.js';
import { applyMutant, createPlanForText, createProposal } from './support.js';

const text = 'function f() {\n  one();\n  two();\n  three();\n}\n';
const proposeCalls = (source, names = ['one', 'two', 'three']) =>
  createPlanForText(source, ...names.map((name) => createProposal(source, `${name}()`, '0')));
const mergeWithProposals = (mutants, source, names) =>
  mergePlans({ version: 1, mutants }, proposeCalls(source, names), () => ({ text: source })).mutants;
const [one, two, three] = proposeCalls(text).mutants;

describe('planning again', () => {
  const [manualEntry] = normalizePlan({ mutants: [{ file: 'b.py', find: 'a', replace: 'b' }] }).mutants;
  const reviewed = [{ ...one, decision: 'skip', note: 'why' }, { ...two, replace: 'mine()' }, three, manualEntry];

  test('keeps decisions, notes, hand-written entries and an edit that was not marked as one', () => {
    const merged = mergeWithProposals(reviewed, `\n${text}`);
    expect(merged).toEqual([
      { ...reviewed[0], line: 3 },
      { ...reviewed[1], line: 4, edited: true },
      { ...three, line: 5 },
      manualEntry,
    ]);
    expect(mergeWithProposals(merged, `\n${text}`)).toEqual(merged);
  });

  test('drops only the untouched entries that are no longer proposed', () => {
    expect(mergeWithProposals(reviewed, text, [])).toEqual([reviewed[0], reviewed[1], manualEntry]);
  });

  test('follows an entry whose id would change, repeatedly', () => {
    const once = text.replace('two();', 'two(); // a');
    const twice = text.replace('two();', 'two(); // b');
    const merged = mergeWithProposals(mergeWithProposals(reviewed, once), twice);
    expect(merged.map(({ id }) => id)).toEqual(reviewed.map(({ id }) => id));
    expect(applyMutant(merged[1], twice)).toContain('mine(); // b');
  });

  test('leaves a decision with its own occurrence when a duplicate is added to the same block', () => {
    const source = text.replace('  one', '  zero();\n  three();\n  one');
    const proposedPlan = createPlanForText(
      source,
      createProposal(source, 'three()', '0'),
      createProposal(source, 'three()', '0', { nth: 1 }),
    );
    const merged = mergePlans({ version: 1, mutants: [{ ...three, decision: 'skip' }] }, proposedPlan, () => ({
      text: source,
    }));
    expect(merged.mutants).toMatchObject([
      { line: 3, decision: 'accept' },
      { line: 6, decision: 'skip', id: three.id },
    ]);
  });

  test('keeps an edited claim, `find` and removed anchor', () => {
    const edited = [
      { ...one, claim: 'mine' },
      { ...two, find: 'two' },
      { ...three, anchor: undefined, replace: '1' },
    ];
    expect(mergeWithProposals(edited, text)).toMatchObject([{ claim: 'mine' }, { find: 'two' }, { replace: '1' }]);
  });
});

describe('known gaps', () => {
  function createProject(source) {
    const root = createScratchDirectory();
    fs.writeFileSync(path.join(root, 'a.js'), source);
    return { root, cwd: root, configDirectory: root, config: {} };
  }
  const gap = { ...two, decision: 'known-gap', note: 'logging only' };

  test('apply after the code moves, and can be removed', async () => {
    const source = `// moved\n${text.replace('two();', 'two(); // edited')}`;
    const project = createProject(source);
    await recordGap(project, gap);
    const marked = (await applyKnownGaps(proposeCalls(source), project)).mutants;
    expect(marked).toMatchObject([
      { decision: 'accept' },
      { decision: 'known-gap', note: 'logging only' },
      { decision: 'accept' },
    ]);
    await recordGap(project, { ...marked[1], decision: 'accept' });
    expect(await applyKnownGaps(proposeCalls(source), project)).toEqual(proposeCalls(source));
  });

  test('match one replacement, not another at the same location', async () => {
    const project = createProject(text);
    await recordGap(project, { ...gap, replace: 'edited()' });
    expect(await applyKnownGaps(proposeCalls(text), project)).toEqual(proposeCalls(text));
  });

  test('are listed once their code is gone, but not while it is outside the diff', async () => {
    const project = createProject(text);
    await recordGap(project, gap);
    expect((await applyKnownGaps(proposeCalls(text, []), project)).mutants).toEqual([]);
    fs.rmSync(path.join(project.root, 'a.js'));
    expect((await applyKnownGaps(proposeCalls(text, []), project)).mutants).toMatchObject([
      { id: two.id, note: gap.note },
    ]);
  });

  test('can be written by hand', async () => {
    const project = createProject(text);
    fs.writeFileSync(
      getKnownGapsPath(project),
      JSON.stringify({ mutants: [{ file: 'a.js', find: 'one()', replace: '0', note: 'n' }] }),
    );
    expect((await applyKnownGaps(proposeCalls(text), project)).mutants[0]).toMatchObject({
      id: one.id,
      decision: 'known-gap',
    });
  });
});
