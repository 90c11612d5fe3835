import { defineOperator, findHunkReverts, quote } from 'diff-mutant/operator';
import { revertArguments } from './arguments.js';
import { restoreClauses } from './clauses.js';
import { revertDeclaration } from './declarations.js';
import { revertExpression } from './expressions.js';
import { revertLists } from './lists.js';
import { revertName } from './names.js';
import { revertFile } from './revert-file.js';

export default defineOperator({
  id: 'revert-change',
  summary:
    'Edited code is reverted and deleted code is restored, one site at a time. In a language without a parser, one hunk at a time.',
  rank: 85,
  *mutate(code, context) {
    if (!code.old && !code.was && code.binding?.id !== code && !code.is('JSXElement')) return;
    yield* revertExpression(code, context);
    yield* revertLists(code, context);
    yield* revertArguments(code, context);
    yield* restoreClauses(code);
    yield* revertDeclaration(code);
    yield* revertName(code);
    yield* revertFile(code, context);
  },
  *mutateHunk(hunk) {
    for (const { edits, added, removed } of findHunkReverts(hunk)) {
      const [current, was] = [added, removed].map((lines) =>
        lines
          .map(({ code }) => code)
          .join('\n')
          .trim(),
      );
      const claim =
        current && was
          ? `${quote(current)} reverted to ${quote(was)}`
          : current
            ? `${quote(current)} removed`
            : `Deleted code restored: ${quote(was ?? '')}`;
      yield { claim, edits };
    }
  },
  examples: [
    {
      title: 'Two edits are reverted separately, and together',
      before: 'total = price + tax; ok = age > 18;',
      after: 'total = price * tax; ok = age >= 18;',
      mutants: [
        'total = price + tax; ok = age >= 18;',
        'total = price * tax; ok = age > 18;',
        'total = price + tax; ok = age > 18;',
      ],
    },
    {
      title: 'Deleted code is restored with the current names',
      before: 'function close(s) { s.flush(); s.end(); }',
      after: 'function close(stream) { stream.end(); }',
      mutants: ['function close(stream) { stream.flush(); stream.end(); }'],
    },
    {
      title: 'A variable that moved past a write to what it reads',
      before: 'function take(list) { list.pop(); const size = list.length; return size; }',
      after: 'function take(list) { const size = list.length; list.pop(); return size; }',
      mutants: ['function take(list) { list.pop(); const size = list.length; return size; }'],
    },
    {
      title: 'A hunk of Ruby',
      file: 'fees.rb',
      before: 'def fee(total)\n  total > 100 ? 0 : 5\nend\n',
      after: 'def fee(total)\n  total >= 100 ? 0 : 5\nend\n',
      mutants: ['def fee(total)\n  total > 100 ? 0 : 5\nend\n'],
    },
    {
      title: 'Another way to write the same thing',
      before: "var text = 'Hi ' + name;",
      after: 'const text = `Hi ${name}`;',
      mutants: [],
    },
    { title: 'A comment in C', file: 'main.c', before: 'x = 1;\n', after: 'x = 1; // one\n', mutants: [] },
  ],
});
