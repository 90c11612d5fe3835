import type { ParserOptions } from '@babel/parser';
import type { File } from '@babel/types';
import { isScript, parseScript } from './parse-script.js';

export function isComponent(file: string): boolean {
  return /\.(vue|svelte)$/.test(file);
}

/** Whether `file` is a script, or a component with script blocks. */
export function containsScript(file: string): boolean {
  return isScript(file) || isComponent(file);
}

const commentOrScript = /<!--[\s\S]*?-->|(<script(?:\s(?:"[^"]*"|'[^']*'|[^'">])*)?(?<!\/)>)([\s\S]*?)<\/script\s*>/g;

interface ScriptBlock {
  start: number;
  code: string;
  extension: string;
}

function findScriptBlocks(text: string): ScriptBlock[] {
  return [...text.matchAll(commentOrScript)].flatMap(({ 1: tag, 2: code = '', index }) => {
    if (!tag || /\stype=["']?[\w/+-]*(json|template|html)/.test(tag)) return [];
    const lang = /\slang=["']?(\w+)/.exec(tag)?.[1] ?? 'js';
    const extension = lang === 'typescript' ? 'ts' : lang;
    return isScript(`.${extension}`) ? [{ start: index + tag.length, code, extension }] : [];
  });
}

/** Returns a file name whose extension makes `parseScript` accept the code in `file`. */
export function getDialect(file: string, text: string): string {
  return isComponent(file) ? `${file}.${findScriptBlocks(text)[0]?.extension ?? 'js'}` : file;
}

/** Parses a script, or the script blocks of a component as one program. Offsets count from the start of `text`. */
export function parseFile(file: string, text: string, options: ParserOptions = {}): File {
  if (!isComponent(file)) return parseScript(file, text, options);
  const merged = parseScript('empty.js', '');
  merged.program.end = text.length;
  for (const { start, code, extension } of findScriptBlocks(text)) {
    const block = parseScript(`${file}.${extension}`, code, {
      ...options,
      startIndex: start,
      startColumn: 0,
      sourceType: 'module',
    });
    merged.program.body.push(...block.program.body);
    merged.program.sourceType = 'module';
    merged.comments?.push(...(block.comments ?? []));
  }
  return merged;
}
