import { type Node, valueToNode } from '@babel/types';
import type { Reference } from '../modules/module-graph.js';
import type { Code } from '../tree/code.js';
import type { ListRange } from './splice.js';

/** Text, a current node to keep, an old node to restore, a reference that may need an import, or a new Babel node. */
export type Piece = string | Code | Reference | Node;

/** Rendering adds parentheses, commas, semicolons and imports, and updates renamed variables. */
export type Edit = { target: Code; pieces: Piece[] } | { range: ListRange; pieces: Piece[] };

/** Replaces an expression, statement or list item with the concatenation of `pieces`. */
export function replace(target: Code, ...pieces: Piece[]): Edit {
  return { target, pieces };
}

/** Deletes a statement, argument, property, element, case or JSX attribute. */
export function remove(item: Code): Edit {
  return replaceItems({ parent: item.parent ?? item, role: item.role, items: [item] }, []);
}

/** Replaces the items of `range` with `replacements`. An empty range inserts them. */
export function replaceItems(range: ListRange, replacements: Code[]): Edit {
  const pieces = replacements.flatMap((item, index) => {
    const previous = replacements[index - 1];
    return previous ? [getSeparator(previous, item), item] : [item];
  });
  return { range, pieces };
}

function getSeparator(previous: Code, item: Code): string {
  if (/^(arguments|elements|properties)$/.test(item.role)) return ', ';
  const between = item.source.text.slice(previous.end, item.start);
  return /\r?\n[ \t]*$/.exec(between)?.[0] ?? (between.includes('\n') ? '\n' : ' ');
}

/** Creates the Babel node for a primitive value. */
export function createLiteral(value: boolean | number | string | null | undefined): Node {
  return valueToNode(value);
}

/** Returns the node that `edit` replaces, or for an insertion the list's parent. */
export function getEditTarget(edit: Edit): Code {
  return 'target' in edit ? edit.target : (edit.range.items[0] ?? edit.range.parent);
}

export function getReplacedNodes(edit: Edit): Code[] {
  return 'target' in edit ? [edit.target] : edit.range.items;
}

export function isCode(piece: Piece): piece is Code {
  return typeof piece === 'object' && 'node' in piece;
}
