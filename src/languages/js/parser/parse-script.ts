import { type ParseError, type ParserOptions, type ParserPlugin, parse } from '@babel/parser';
import type { File } from '@babel/types';

export function isScript(file: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx)$/.test(file);
}

const lenientOptions: ParserOptions = {
  sourceType: 'unambiguous',
  allowReturnOutsideFunction: true,
  allowUndeclaredExports: true,
  attachComment: false,
};

/** Most likely first. Neither decorators plug-in accepts both forms, and Flow misparses some plain JavaScript. */
function listPluginSets(file: string): ParserPlugin[][] {
  const typescript: ParserPlugin = ['typescript', { dts: /\.d\.[cm]?ts$/.test(file) }];
  let syntaxes: ParserPlugin[][] = [['jsx'], ['jsx', ['flow', { all: true }]]];
  if (/\.[cm]?ts$/.test(file)) syntaxes = [[typescript]];
  if (file.endsWith('.tsx')) syntaxes = [[typescript, 'jsx']];
  return syntaxes.flatMap((syntax) =>
    (['decorators-legacy', 'decorators'] as const).map((decorators): ParserPlugin[] => [
      ...syntax,
      decorators,
      'decoratorAutoAccessors',
      'exportDefaultFrom',
      'deferredImportEvaluation',
      'sourcePhaseImports',
    ]),
  );
}

export function getErrorOffset(error: unknown): number | undefined {
  return (error as { pos?: number }).pos;
}

const importAssertKeyword = /(\b(?:from|import)\s*(["'])[^"'\n]*\2[ \t]*)assert(?=\s*\{)/g;

// Only the JSX plug-in's UnexpectedToken error suggests an HTML entity.
const isUnescapedJsxText = (error: ParseError): boolean =>
  error.reasonCode === 'UnexpectedToken' && 'HTMLEntity' in error.details;

/** Also accepts two forms that Babel rejects and other compilers do not: import assertions, and `>` or `}` in JSX text. */
function parseTolerantly(text: string, options: ParserOptions): File {
  try {
    return parse(text, options);
  } catch (error) {
    // The padding keeps the offsets.
    const withAttributes = text.replace(importAssertKeyword, '$1with  ');
    if (withAttributes !== text) return parseTolerantly(withAttributes, options);
    if (!isUnescapedJsxText(error as ParseError)) throw error;
    const recovered = parse(text, { ...options, errorRecovery: true });
    const otherError = recovered.errors?.find((recoveredError) => !isUnescapedJsxText(recoveredError));
    if (otherError) throw otherError;
    return recovered;
  }
}

/**
 * Offsets count from the start of `text`, including a BOM. Throws the error of the plug-in set that parsed furthest.
 */
export function parseScript(file: string, text: string, options: ParserOptions = {}): File {
  // Babel takes a shebang only at offset 0; a comment of the same length keeps the offsets.
  const parsableText = text.startsWith('\uFEFF#!') ? `\uFEFF//${text.slice(3)}` : text;
  let furthestError: unknown;
  for (const plugins of listPluginSets(file)) {
    try {
      return parseTolerantly(parsableText, { ...lenientOptions, ...options, plugins });
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      if (!furthestError || (getErrorOffset(error) ?? 0) > (getErrorOffset(furthestError) ?? 0)) furthestError = error;
    }
  }
  throw furthestError;
}

/** Returns undefined if `file` is not a script or `text` does not parse. */
export function tryParse(file: string, text: string, options?: ParserOptions): File | undefined {
  try {
    return isScript(file) ? parseScript(file, text, options) : undefined;
  } catch {
    return undefined;
  }
}
