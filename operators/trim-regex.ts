import { defineOperator, quote, replace } from 'diff-mutant/operator';

const tokenPattern =
  /\\[pPu]\{[^}]*\}|\\u\w{4}|\\x\w{2}|\\k<\w+>|\\.|\(\?(?:[:=!]|<[=!]|<\w+>)|\{\d+,?\d*\}|[A-Za-z\d]-[A-Za-z\d]|[A-Za-z\d]+(?![-*+?{])|./gsu;

function tokenizeRegex(literal: string): { tokens: string[]; flags: string } {
  const end = literal.lastIndexOf('/');
  return { tokens: literal.slice(1, end).match(tokenPattern) ?? [], flags: literal.slice(end + 1) };
}

/** Returns the index ranges of the inserted tokens, or none if an old token was removed. */
function findInsertedRanges(oldTokens: string[], newTokens: string[]): [number, number][] {
  let suffixLength = 0;
  while (suffixLength < oldTokens.length && oldTokens.at(-1 - suffixLength) === newTokens.at(-1 - suffixLength))
    suffixLength++;
  const ranges: [number, number][] = [];
  let matchedCount = 0;
  for (let index = 0; index < newTokens.length - suffixLength; index++) {
    const last = ranges.at(-1);
    if (matchedCount < oldTokens.length - suffixLength && newTokens[index] === oldTokens[matchedCount]) matchedCount++;
    else if (last?.[1] === index) last[1]++;
    else ranges.push([index, index + 1]);
  }
  return matchedCount === oldTokens.length - suffixLength ? ranges : [];
}

function isValidRegex(pattern: string, flags: string): boolean {
  try {
    return RegExp(pattern, flags) instanceof RegExp;
  } catch {
    return false;
  }
}

export default defineOperator({
  id: 'trim-regex',
  summary: 'A changed regular expression loses one new part or flag at a time. A new one loses its anchors.',
  rank: 88,
  kinds: ['RegExpLiteral'],
  *mutate(code) {
    const { tokens, flags } = tokenizeRegex(code.text);
    const oldRegex = code.was?.is('RegExpLiteral') ? tokenizeRegex(code.was.text) : undefined;
    const anchors = [0, tokens.length - 1]
      .filter((index) => tokens[index] === (index === 0 ? '^' : '$'))
      .map((index): [number, number] => [index, index + 1]);
    const ranges = oldRegex
      ? findInsertedRanges(oldRegex.tokens, tokens)
      : tokens.some((part) => /^[+*|]$/.test(part))
        ? anchors
        : [];
    const variants = ranges.map(([start, end]) => ({
      part: tokens.slice(start, end).join(''),
      pattern: tokens.toSpliced(start, end - start).join(''),
    }));
    // Tokens that are valid only together, such as the parentheses of a group, are left to revert-change.
    if (!variants.every(({ pattern }) => isValidRegex(pattern, flags))) return;
    for (const { part, pattern } of variants) {
      yield {
        claim: `${quote(part)} removed from the pattern`,
        edit: replace(code, `/${pattern}/${flags}`),
        rank: oldRegex ? 88 : 35,
        unlessProbed: oldRegex ? undefined : code.enclosingStatement,
      };
    }
    if (!oldRegex || (ranges.length === 0 && oldRegex.tokens.join('') !== tokens.join(''))) return;
    for (const flag of flags) {
      const rest = flags.replace(flag, '');
      if (oldRegex.flags.includes(flag) || !isValidRegex(tokens.join(''), rest)) continue;
      yield {
        claim: `The flag ${quote(flag)} removed from the pattern`,
        edit: replace(code, `/${tokens.join('')}/${rest}`),
      };
    }
  },
  examples: [
    {
      title: 'A new alternative and a new flag',
      before: 'image = /\\.(png|jpg)$/;',
      after: 'image = /\\.(png|jpg|webp)$/i;',
      mutants: ['image = /\\.(png|jpg)$/i;', 'image = /\\.(png|jpg|webp)$/;'],
    },
    {
      title: 'New anchors',
      before: 'id = /\\d+/;',
      after: 'id = /^\\d+$/;',
      mutants: ['id = /\\d+$/;', 'id = /^\\d+/;'],
    },
    { title: 'Flags in another order', before: 'word = /a/gi;', after: 'word = /a/ig;', mutants: [] },
  ],
});
