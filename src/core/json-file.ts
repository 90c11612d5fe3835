import {
  findNodeAtLocation,
  getNodeValue,
  type JSONPath,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import type { z } from 'zod';
import { type RefusalCode, UserError } from './errors.js';
import { decodeSource, LineIndex } from './text.js';

const maxListedErrors = 10;

interface JsonError {
  offset: number;
  text: string;
}

/** Parses and validates JSON, allowing a BOM, comments and trailing commas. `label` names the file in errors. */
export function parseJson<T>(content: string | Buffer, schema: z.ZodType<T>, label: string, code?: RefusalCode): T {
  const text = typeof content === 'string' ? content : decodeSource(content);
  if (text === undefined) throw new UserError(`${label} is not UTF-8. Save it as UTF-8.`, code);
  try {
    return parseAndValidate(text.replace(/^\uFEFF/, ' '), schema, label);
  } catch (error) {
    if (error instanceof RangeError) throw new UserError(`${label}: nested too deeply to read.`, code);
    throw error instanceof UserError ? new UserError(error.message, code) : error;
  }
}

function parseAndValidate<T>(text: string, schema: z.ZodType<T>, label: string): T {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [firstError] = errors;
  if (!tree || firstError) {
    const cause = firstError && text.trim() ? describeError(firstError, text) : 'the file is empty';
    throw createParseError(label, text, [{ offset: firstError?.offset ?? 0, text: `not valid JSON: ${cause}` }]);
  }
  const duplicates = findDuplicateKeys(tree);
  if (duplicates.length > 0) throw createParseError(label, text, duplicates);
  const result = schema.safeParse(getNodeValue(tree));
  if (result.success) return result.data;
  throw createParseError(
    label,
    text,
    result.error.issues.flatMap((issue) => convertSchemaIssue(issue, tree)),
  );
}

function describeError({ error, offset, length }: ParseError, text: string): string {
  const code = printParseErrorCode(error);
  const description = code.replace(/(?<=.)(?=[A-Z])/g, ' ').toLowerCase();
  if (code !== 'InvalidSymbol') return description;
  // Name the code point, because curly quotes and no-break spaces look like valid characters.
  const symbol = text.slice(offset, offset + Math.min(length, 20));
  const [nonAsciiCharacter] = /[^ -~]/u.exec(symbol) ?? [];
  const codePoint = nonAsciiCharacter?.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0');
  return `${description} ${JSON.stringify(symbol)}${nonAsciiCharacter ? `, with U+${codePoint}` : ''}`;
}

/** JSON parsers keep the last of duplicate keys, which would silently discard the earlier value. */
function findDuplicateKeys(node: Node): JsonError[] {
  const children = node.children ?? [];
  const errors = children.flatMap(findDuplicateKeys);
  const seenKeys = new Set<string>();
  for (const property of node.type === 'object' ? children : []) {
    const key: string = property.children?.[0]?.value;
    if (seenKeys.has(key)) errors.push({ offset: property.offset, text: `key ${JSON.stringify(key)} is given twice` });
    seenKeys.add(key);
  }
  return errors;
}

function convertSchemaIssue(issue: z.core.$ZodIssue, tree: Node): JsonError[] {
  const path = issue.path as JSONPath;
  const createError = (errorPath: JSONPath, cause: string): JsonError => ({
    offset: findNearestNode(tree, errorPath).offset,
    text: path.length > 0 ? `${formatJsonPath(path, tree)}: ${cause}` : cause,
  });
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => createError([...path, key], `unknown key ${JSON.stringify(key)}`));
  }
  const cause = findNodeAtLocation(tree, path) ? issue.message.replace(/^Invalid (input|option): /, '') : 'missing';
  return [createError(path, cause)];
}

function findNearestNode(tree: Node, path: JSONPath): Node {
  return findNodeAtLocation(tree, path) ?? findNearestNode(tree, path.slice(0, -1));
}

/** Such as `mutants[2].find (entry 3fa91c07)`. */
function formatJsonPath(path: JSONPath, tree: Node): string {
  const name = path
    .map((segment, index) => (typeof segment === 'number' ? `[${segment}]` : index > 0 ? `.${segment}` : segment))
    .join('');
  const id = findNodeAtLocation(tree, [...path.slice(0, 2), 'id'])?.value;
  return typeof id === 'string' ? `${name} (entry ${id})` : name;
}

function createParseError(label: string, text: string, errors: JsonError[]): UserError {
  const lineIndex = new LineIndex(text);
  const lines = errors
    .slice(0, maxListedErrors)
    .map((error) => `${label}:${lineIndex.getPosition(error.offset).line}: ${error.text}`);
  if (errors.length > maxListedErrors) lines.push(`and ${errors.length - maxListedErrors} more`);
  return new UserError(lines.join('\n'));
}
