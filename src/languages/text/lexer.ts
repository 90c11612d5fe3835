import path from 'node:path';

/** The lexical rules of a language that is not parsed. */
export interface LexicalRules {
  /** The marker that starts a line comment. */
  lineComment: string;
  hasBlockComments: boolean;
  isIndentationSensitive: boolean;
  /** An unused import or variable does not compile. */
  rejectsUnusedNames: boolean;
}

const slashCommentExtensions =
  'go rs java kt kts scala groovy c h cc cpp cxx hpp hh cs m mm swift dart php zig sol fs js jsx mjs cjs ts tsx mts cts vue svelte';
const hashCommentExtensions = 'py pyx rb sh bash zsh pl pm r ex exs jl nim cr ps1 tf coffee';
const dashCommentExtensions = 'sql lua hs elm';
const extensionsByCommentMarker = {
  '//': slashCommentExtensions,
  '#': hashCommentExtensions,
  '--': dashCommentExtensions,
  ';': 'clj cljs cljc',
  '%': 'erl',
};

const interpreters: [RegExp, string][] = [
  [/^#!.*python/, 'py'],
  [/^#!.*(sh|ruby|perl)\b/, 'sh'],
];

/** Returns undefined for a file that is not source code, such as docs, data, styles and lockfiles. */
export function getLexicalRules(file: string, text = ''): LexicalRules | undefined {
  const extension = path.extname(file).slice(1).toLowerCase() || interpreters.find(([line]) => line.test(text))?.[1];
  const [lineComment] =
    Object.entries(extensionsByCommentMarker).find(([, list]) => list.split(' ').includes(extension ?? '')) ?? [];
  if (!lineComment) return undefined;
  return {
    lineComment,
    hasBlockComments: lineComment === '//' || extension === 'sql',
    isIndentationSensitive: /^(py|pyx|nim|coffee)$/.test(extension ?? ''),
    rejectsUnusedNames: extension === 'go' || extension === 'zig',
  };
}

export interface Line {
  text: string;
  /** Without comments and docstrings. */
  code: string;
  /** `code` with the contents of its strings removed. */
  skeleton: string;
}

const keepLineBreaks = (text: string): string => text.replace(/[^\n]/g, '');

/** Removes Python's annotations from signatures and assignments, and keeps the line count. */
function stripTypeHints(text: string): string {
  const hint = /(?:(?<=\w):|->)(?:[^[\](),=:]|\[(?:[^[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])*\])+/g;
  return text
    .replace(/\bdef \w+\([\s\S]{0,4000}?:[ \t]*$/gm, (signature) => signature.replace(hint, keepLineBreaks))
    .replace(/^([ \t]*(?!else|try|finally|except)[\w.]+): [^=\n]+(?= = )/gm, '$1');
}

/** Separates the code of each line from its comments and strings. */
export function tokenizeLines(
  lines: string[],
  { lineComment, hasBlockComments, isIndentationSensitive }: LexicalRules,
): Line[] {
  const tokens = [
    /(?<doc>(?<=^[ \t]*)[rR]?("""|''')[\s\S]*?\2)/.source,
    /(?<string>"""[\s\S]*?"""|'''[\s\S]*?'''|`[^`]*`|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/.source,
    `${lineComment === '#' ? '(?<![$\\w{])' : ''}${lineComment}.*`,
    ...(hasBlockComments ? [/\/\*[\s\S]*?\*\//.source] : []),
  ];
  const pattern = new RegExp(tokens.join('|'), 'gm');
  const joinedText = lines.join('\n');
  const stripComments = (keepStrings: boolean): string =>
    joinedText.replace(pattern, (match, ...rest) => {
      const lineBreaks = keepLineBreaks(match);
      return rest.at(-1).string === undefined ? lineBreaks : keepStrings ? match : `""${lineBreaks}`;
    });
  const [code, skeleton] = [stripComments(true), stripComments(false)].map((text) =>
    (isIndentationSensitive ? stripTypeHints(text) : text).split('\n'),
  ) as [string[], string[]];
  return lines.map((text, index) => ({ text, code: code[index] ?? '', skeleton: skeleton[index] ?? '' }));
}
