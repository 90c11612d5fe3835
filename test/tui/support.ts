import { stripVTControlCharacters } from 'node:util';
import { renderToString } from 'ink';
import { createElement } from 'react';
import { findSyntaxError } from '../../src/api/language-services.js';
import { createPlan } from '../../src/plan/from-proposals.js';
import { Screen } from '../../src/tui/components/screen.js';
import { createInitialState, reduce } from '../../src/tui/reducer/index.js';
import { createProposal } from '../plan/support.js';

export const files = {
  'src/fees.js':
    'export function fee(total, member) {\n  if (total < 0) throw new Error();\n  return total > 100 ? 0 : rate(member, true);\n}\n',
  'src/rows.js': 'export const row = (r) => [\n  safe(r.a),\n  safe(r.b),\n  safe(r.c),\n].filter(Boolean);\n',
};

const createFixtureProposal = (file, find, replace, overrides = {}) =>
  createProposal(files[file], find, replace, { file, ...overrides });
export const createCallSiteProposal = (field, substitute = 'clean') =>
  createFixtureProposal('src/rows.js', `safe(r.${field})`, `${substitute}(r.${field})`, {
    operator: 'bypass-helper',
    helper: { name: 'safe', substitute },
  });

const defaultProposals = [
  createFixtureProposal('src/fees.js', 'total < 0', 'false', {
    operator: 'invert-guard',
    claim: 'a negative total is refused',
  }),
  createFixtureProposal('src/fees.js', 'member, true', 'member', { operator: 'drop-argument', was: 'rate(member)' }),
  createCallSiteProposal('a'),
  createCallSiteProposal('b'),
  createCallSiteProposal('c'),
  createFixtureProposal('src/rows.js', '.filter(Boolean)', '', { operator: 'invert-guard' }),
];

export const createMutants = (proposals, sources = files) =>
  createPlan(proposals, new Map(Object.entries(sources))).mutants;

export function createState({
  sources = files,
  proposals = defaultProposals,
  size = { columns: 80, rows: 24 },
  excludedIds = [],
  ...overrides
} = {}) {
  const settings = {
    baseRef: 'main',
    testCommand: 'npm test',
    knownGapsFile: '.mutant-gaps.json',
    diffNotes: [],
    excludedIds: new Set(excludedIds),
    findSyntaxError,
  };
  const sourcesByFile = new Map(Object.entries(sources).map(([file, text]) => [file, { text }]));
  const input = {
    settings,
    mutants: createMutants(proposals, sources),
    sources: sourcesByFile,
    planFile: undefined,
    ...overrides,
  };
  return reduce(createInitialState(input), { type: 'resized', size });
}

/** `names` is a space-separated list of key names. */
export const pressKeys = (state, names) =>
  names
    .split(' ')
    .reduce(
      (next, name) => reduce(next, { type: 'key', key: { name, text: name.length === 1 ? name : undefined } }),
      state,
    );

export const pasteText = (state, text) => reduce(state, { type: 'key', key: { name: 'paste', text } });

export const renderFrame = (state) => renderToString(createElement(Screen, { state }), state.size);

export const renderScreen = (state) => stripVTControlCharacters(renderFrame(state));

export function createResults(state, statuses, overrides = {}) {
  return {
    version: 1,
    suites: [{ command: 'npm test', directory: '.', engine: 'plain', baseline: { status: 'green', seconds: 1 } }],
    mutants: state.mutants.map((mutant, index) => ({
      ...mutant,
      status: statuses[index] ?? 'caught',
      log: `/logs/${index}`,
      location: { start: { line: mutant.line, column: 1 } },
    })),
    problems: [],
    notes: [],
    flakyTests: [],
    unloadedFiles: [],
    tree: { identical: true, files: 2, changed: [] },
    seconds: { total: 1, afterBaseline: 1 },
    sources: files,
    ...overrides,
  };
}

/** Ends the run that `state` requested. */
export const endRun = (state, statuses, overrides = {}) =>
  reduce(
    { ...state, effects: [] },
    { type: 'run-ended', results: createResults(state, statuses, overrides), rerunIds: state.effects.at(-1).rerunIds },
  );
