import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { SerializedError } from '../runners/hooks/protocol.js';

const maxDetailLength = 300;
const typeErrorPattern = /^.*\.[cm]?[jt]sx?\S* (?:- )?error TS\d{4,5}:.*/m;
const linkErrorPattern = /^SyntaxError: .*does not provide an export named.*/m;
const syntaxErrorPattern =
  /^.*(?:SyntaxError|Syntax Error|(?:Transform|Build) failed|Parse failure|PARSE_ERROR|Failed to parse source).*/m;

/**
 * Returns the message of an error that a compiler or module loader raised for `files`.
 * `isFromTest`: a test threw it. Its text may then quote anything, so only its class counts.
 */
export function findCompileError(
  { name, text }: SerializedError,
  files: string[],
  isFromTest: boolean,
): string | undefined {
  // The stack frames name a mutated file for any error that its code throws.
  const header = stripVTControlCharacters(text).split(/\n\s+at /, 1)[0] ?? '';
  // Jest drops the class of an error that comes from a worker process.
  const isTypeError =
    name === 'TSError' || name === 'TypeCheckError' || (!name && !isFromTest && typeErrorPattern.test(header));
  if (isTypeError) return (typeErrorPattern.exec(header) ?? header.split('\n'))[0]?.trim().slice(0, maxDetailLength);
  if (isFromTest && name !== 'SyntaxError' && name !== 'TransformError') return undefined;
  const namesFile = files.some((file) => header.includes(path.basename(file)));
  const match = linkErrorPattern.exec(header) ?? (namesFile ? syntaxErrorPattern.exec(header) : null);
  return match?.[0].trim().slice(0, maxDetailLength);
}
