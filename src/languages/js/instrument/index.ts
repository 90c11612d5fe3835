import type { File, Node } from '@babel/types';
import type { InstrumentedFile, Instrumenter, MutationSite, SiteRequest } from '../../../core/instrumentation.js';
import { applyEdits, deduplicateEdits, type TextEdit } from '../../../core/text.js';
import { isComponent } from '../parser/components.js';
import { tryParse } from '../parser/parse-script.js';
import { instrumentComponent } from './component.js';
import { findLoopProbe } from './loop-probe.js';
import { findSwitch, isLiteralSwap, type Switch } from './switches.js';
import { findPathToDifference, getSourceText } from './tree-difference.js';

interface InstrumentationSource {
  name: string;
  text: string;
  ast: File;
  runtime: string;
  /** Memoises `toImportInsertions`. The sites of one helper all add the same import. */
  imports: Map<string, TextEdit[] | undefined>;
}

/** A mutant's switch, and the imports that must be there for it. */
interface PlannedSite {
  site: MutationSite;
  wrapper?: Switch;
  loopWrapper?: Switch;
  imports: TextEdit[];
}

const findEnclosingStatement = (ast: File, start: number, end: number): Node | undefined =>
  ast.program.body.find((node) => (node.start ?? 0) <= start && end <= (node.end ?? 0));

/** The edit as a pure insertion, if that is all that it does. */
function toInsertion({ start, end, text: replacement }: TextEdit, text: string): TextEdit | undefined {
  const old = text.slice(start, end);
  let prefixLength = 0;
  while (prefixLength < old.length && old[prefixLength] === replacement[prefixLength]) prefixLength++;
  if (replacement.length < old.length || !replacement.endsWith(old.slice(prefixLength))) return undefined;
  return {
    start: start + prefixLength,
    end: start + prefixLength,
    text: replacement.slice(prefixLength, prefixLength + replacement.length - old.length),
  };
}

/** Further edits can be applied for all mutants at once only if they do nothing but add imports. */
function toImportInsertions(edits: TextEdit[], { name, text, ast }: InstrumentationSource): TextEdit[] | undefined {
  if (edits.length === 0) return [];
  const insertions = edits.flatMap((edit) => toInsertion(edit, text) ?? []);
  const edited = applyEdits(text, insertions);
  const editedAst = insertions.length === edits.length ? tryParse(name, edited) : undefined;
  const getNonImportCode = (file: File, source: string): string =>
    file.program.body
      .map((node) => getSourceText(node, source))
      .filter((code) => !/^import\b|^(const|let|var)\s[^=]+=\s*require\(\s*(["'])[^"']+\2\s*\)(\.\w+)?;?$/.test(code))
      .join('\n');
  return editedAst && getNonImportCode(editedAst, edited) === getNonImportCode(ast, text) ? insertions : undefined;
}

function planSite({ site, edits: [edit, ...furtherEdits] }: SiteRequest, source: InstrumentationSource): PlannedSite {
  const fixed: PlannedSite = { site: { kind: 'fixed', actsOnLoad: true }, imports: [] };
  const statement = findEnclosingStatement(source.ast, edit.start, edit.end);
  if (!statement) return fixed;
  // Only the top-level statement is parsed again, so the cost of a mutant does not grow with its file.
  const mutatedText =
    source.text.slice(statement.start ?? 0, edit.start) + edit.text + source.text.slice(edit.end, statement.end ?? 0);
  const [mutated, ...more] = tryParse(source.name, mutatedText)?.program.body ?? [];
  const key = JSON.stringify(furtherEdits);
  if (!source.imports.has(key)) source.imports.set(key, toImportInsertions(furtherEdits, source));
  const imports = source.imports.get(key);
  if (!mutated || more.length > 0 || !imports) return fixed;

  const path = findPathToDifference({ node: statement, text: source.text }, { node: mutated, text: mutatedText });
  const wrapper = findSwitch(path, { runtime: source.runtime, site, originalText: source.text, mutatedText });
  if (!wrapper) return isLiteralSwap(path) ? { ...fixed, site: { kind: 'constant', actsOnLoad: true } } : fixed;
  const listModuleNames = (code: string): string[] =>
    [...code.matchAll(/\b(?:from|import|require)\s*\(?\s*["'`]([^"'`]*)/g)].map(([, name = '']) => name);
  const added = listModuleNames(imports.map(({ text }) => text).join(' ') + edit.text);
  const actsOnLoad = added.some((name) => !listModuleNames(source.text).includes(name));
  const loop = findLoopProbe(path.slice(0, wrapper.depth), mutatedText);
  const loopWrapper: Switch | undefined = loop && {
    kind: 'effect',
    start: loop.condition.start ?? 0,
    end: loop.condition.end ?? 0,
    before: `${source.runtime}.loop(${site}, ${loop.operandReader}, (`,
    after: '))',
  };
  return { site: { kind: wrapper.kind, actsOnLoad }, wrapper, loopWrapper, imports };
}

const overlapsPartially = (a: Switch, b: Switch): boolean => a.start < b.start && b.start < a.end && a.end < b.end;

/** Insertions in the order in which they nest: at one offset, inner switches close before outer ones open. */
function createSwitchEdits(switches: Switch[]): TextEdit[] {
  const getRank = ({ before }: Switch): number => Number(before.startsWith(' '));
  const outerFirst = switches.toSorted(
    (a, b) =>
      a.start - b.start ||
      Number(b.start === b.end) - Number(a.start === a.end) ||
      b.end - a.end ||
      getRank(a) - getRank(b),
  );
  const closings = outerFirst.toReversed().filter(({ start, end }) => start < end);
  return [
    ...closings.map(({ end, after }) => ({ start: end, end, text: after })),
    ...outerFirst.map(({ start, end, before, after }) => ({
      start,
      end: start,
      text: start < end ? before : before + after,
    })),
  ];
}

function assembleFile(source: InstrumentationSource, index: number, plannedSites: PlannedSite[]): string {
  const { name, text, ast } = source;
  const first = ast.program.body[0]?.start ?? text.length;
  const accessor = `__mutant__${index}`;
  // A declaration, so that it is there even when a cycle of imports calls into the file before it has run.
  const header = `;function ${accessor}() { return ${accessor}.runtime || (${accessor}.runtime = globalThis.process.__mutant__()); } ${accessor}().loaded(${JSON.stringify(name)}); `;
  const top = /^\uFEFF?(#!.*\n)?/.exec(text)?.[0].length ?? 0;
  return applyEdits(text, [
    ...(/\.[cm]?tsx?$/.test(name) ? [{ start: top, end: top, text: '// @ts-nocheck\n' }] : []),
    { start: first, end: first, text: header },
    ...deduplicateEdits(plannedSites.flatMap((plannedSite) => plannedSite.imports)),
    ...createSwitchEdits(plannedSites.flatMap(({ wrapper, loopWrapper }) => [wrapper ?? [], loopWrapper ?? []].flat())),
  ]);
}

const createFixedSites = (requests: SiteRequest[]): Map<number, MutationSite> =>
  new Map(requests.map(({ site }) => [site, { kind: 'fixed', actsOnLoad: true }]));

/** Puts every mutant that it can behind a switch. With all switches off, the file does what it did. */
export const instrument: Instrumenter = ({ name, index, text }, requests): InstrumentedFile | undefined => {
  if (isComponent(name)) return { text: instrumentComponent(name, text), sites: createFixedSites(requests) };
  const ast = tryParse(name, text);
  if (!ast) return undefined;
  const source: InstrumentationSource = { name, text, ast, runtime: `__mutant__${index}()`, imports: new Map() };
  const plannedSites = new Map<number, PlannedSite>();
  const switches: Switch[] = [];
  for (const request of requests) {
    const plannedSite = planSite(request, source);
    const { wrapper } = plannedSite;
    if (wrapper && switches.some((other) => overlapsPartially(wrapper, other) || overlapsPartially(other, wrapper)))
      continue;
    if (wrapper) switches.push(wrapper);
    plannedSites.set(request.site, plannedSite);
  }

  // Imports added for different mutants can conflict. Those mutants then get no switch.
  for (const selectedSites of [
    [...plannedSites],
    [...plannedSites].filter(([, { imports }]) => imports.length === 0),
    [],
  ]) {
    const instrumented = assembleFile(
      source,
      index,
      selectedSites.map(([, plannedSite]) => plannedSite),
    );
    if (!tryParse(name, instrumented)) continue;
    const sites = createFixedSites(requests);
    for (const [site, plannedSite] of selectedSites) sites.set(site, plannedSite.site);
    return { text: instrumented, sites };
  }
  return undefined;
};
