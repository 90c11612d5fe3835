import type { Example } from 'diff-mutant/operator';

const files = {
  'text.js':
    "export const clean = (s) => s.replace(/</g, '');\nexport const oneLine = (s) => clean(s).replace(/\\n/g, ' ');",
};

export const examples: Example[] = [
  {
    title: 'Each site calls the function that the helper delegates to, and gets its import',
    files,
    before: 'row = a + b;',
    after: "import { oneLine } from './text.js';\nrow = oneLine(a) + oneLine(b);",
    mutants: [
      "import { oneLine, clean } from './text.js';\nrow = clean(a) + oneLine(b);",
      "import { oneLine, clean } from './text.js';\nrow = oneLine(a) + clean(b);",
    ],
  },
  {
    title: 'A substitute from `helpers` comes first',
    helpers: { escapeHtml: 'String' },
    before: 'html = name;',
    after: 'html = escapeHtml(name);',
    mutants: ['html = String(name);'],
  },
  {
    title: 'A replaced callee is restored',
    before: 'q = encodeURI(term);',
    after: 'q = encodeURIComponent(term);',
    mutants: ['q = encodeURI(term);'],
  },
  {
    title: 'With no substitute, the call is replaced by its argument',
    before: 'n = (a + b) * 2;',
    after: 'n = clamp(a + b) * 2;',
    mutants: ['n = (a + b) * 2;'],
  },
  { title: 'A new check', before: 'save(doc);', after: 'assertOwner(doc); save(doc);', mutants: ['save(doc);'] },
  {
    title: 'With `--sweep`, unchanged sites too',
    sweep: ['escapeHtml'],
    before: 'html = escapeHtml(name);',
    after: 'html = escapeHtml(name);',
    mutants: ['html = name;'],
  },
  {
    title: 'A helper that was only renamed',
    before: 'const tidy = (s) => s.trim();\nname = tidy(input);',
    after: 'const clean = (s) => s.trim();\nname = clean(input);',
    mutants: [],
  },
];
