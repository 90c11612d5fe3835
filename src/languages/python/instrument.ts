import type { Instrumenter, MutationSite } from '../../core/instrumentation.js';
import { LineIndex, type TextEdit } from '../../core/text.js';

/** These can change the scope of a name, the kind of a function or the nesting of a block, without running. */
const structuralPattern =
  /\b(yield|await|global|nonlocal|import|def|class|lambda|del|as|for|else|elif)\b|[^=!<>]=[^=]|\n\s*\S|#/;

function isLocalEdit(text: string, { start, end, text: replacement }: TextEdit): boolean {
  const isAfterIndentation =
    /\S/.test(text.slice(text.lastIndexOf('\n', start - 1) + 1, start + 1)) && !/^\s/.test(replacement);
  const isLineRemoval = replacement === '' && text[end - 1] === '\n' && text[start - 1] === '\n';
  return (
    (isAfterIndentation || isLineRemoval) &&
    !structuralPattern.test(text.slice(start, end)) &&
    !structuralPattern.test(replacement)
  );
}

/**
 * Lists each site's lines in a last comment, from which the pytest plug-in places its probes. A local edit is probed
 * at its statement, and any other at the start of its function.
 */
export const instrumentPython: Instrumenter = ({ text }, requests) => {
  const lineIndex = new LineIndex(text);
  const table = requests.map(({ site, edits }) => [
    site,
    lineIndex.getPosition(Math.min(...edits.map(({ start }) => start))).line,
    lineIndex.getPosition(Math.max(...edits.map(({ start, end }) => Math.max(start, end - 1)))).line,
    edits.every((edit) => isLocalEdit(text, edit)),
  ]);
  return {
    text: `${text}\n# mutant-sites ${JSON.stringify(table)}\n`,
    sites: new Map(requests.map(({ site }): [number, MutationSite] => [site, { kind: 'value', actsOnLoad: false }])),
  };
};
