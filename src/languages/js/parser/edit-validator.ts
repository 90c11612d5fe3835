import type { File, Node } from '@babel/types';
import { applyEdits, type TextEdit } from '../../../core/text.js';
import { tryParse } from './parse-script.js';

const containsEdit = (node: Node, { start, end }: TextEdit): boolean =>
  (node.start ?? 0) < start && end < (node.end ?? 0);

function isInsideFunction(node: Node | undefined, edit: TextEdit): boolean {
  if (!node) return false;
  const child = Object.values(node)
    .flat()
    .find((value): value is Node => value?.type && value.start <= edit.start && edit.end <= value.end);
  const isBody = child?.type === 'BlockStatement' && 'params' in node && containsEdit(child, edit);
  return isBody || isInsideFunction(child, edit);
}

/** An edit inside a function cannot clash with a name outside it, so parsing its top-level statement is enough. */
function isValidStatement(file: string, text: string, { program }: File, statement: Node, edit: TextEdit): boolean {
  const directives = text.slice(program.directives[0]?.start ?? 0, program.directives.at(-1)?.end ?? 0);
  const mutated = text.slice(statement.start ?? 0, edit.start) + edit.text + text.slice(edit.end, statement.end ?? 0);
  const code = `${directives}\n;${mutated}`;
  const parsed = tryParse(file, code, { sourceType: program.sourceType })?.program.body ?? [];
  const [first, ...rest] = parsed.filter(({ type }) => type !== 'EmptyStatement');
  // An unclosed comment in the edit could extend past the end of the statement.
  return rest.length === 0 && first?.end === code.length;
}

/** The source type and the directives determine strict mode. */
const getStrictnessKey = (ast: File | undefined): string =>
  [ast?.program.sourceType, ast?.program.directives.map(({ value }) => value.value)].join();

/** Returns a predicate that is true if `text` is sure to parse after the edits. It parses only one statement. */
export function createEditValidator(file: string, text: string): (edits: [TextEdit, ...TextEdit[]]) => boolean {
  const ast = tryParse(file, text);
  // Cached, because every mutant of one helper adds the same import.
  const validityByEdits = new Map([['[]', true]]);
  return ([edit, ...otherEdits]) => {
    const statement = ast?.program.body.find((node) => containsEdit(node, edit));
    if (!ast || !statement || !isInsideFunction(statement, edit)) return false;
    if (otherEdits.some(({ start, end }) => start <= (statement.end ?? 0) && (statement.start ?? 0) <= end))
      return false;
    const key = JSON.stringify(otherEdits);
    const areOtherEditsValid = validityByEdits.getOrInsertComputed(
      key,
      () => getStrictnessKey(tryParse(file, applyEdits(text, otherEdits))) === getStrictnessKey(ast),
    );
    return areOtherEditsValid && isValidStatement(file, text, ast, statement, edit);
  };
}
