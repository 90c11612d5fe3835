import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findSyntaxError } from '../../src/api/language-services.js';
import { applyEdits } from '../../src/core/text.js';
import { createEditValidator } from '../../src/languages/js/parser/edit-validator.js';

const body = `const taken = 1;
function first(a) { const b = a + taken; return b; }
/* between */
const second = (c) => { if (c) { return \`\${c}\`; } return 0; };
`;
const insertedTexts = [
  '',
  '1',
  '{',
  '}',
  '/*',
  '*/',
  '//',
  '`',
  'with (a) {}',
  'let a;',
  'await x',
  '} const taken = 2; {',
  '010',
];

test('an edit that the validator accepts does parse', async () => {
  const edit = fc.record({ offset: fc.nat(body.length), length: fc.nat(3), text: fc.constantFrom(...insertedTexts) });
  const headers = fc.constantFrom('', "'use strict';\n", 'export {};\n');
  let acceptedCount = 0;
  const checkEdit = (header, { offset, length, text }, otherEdit) => {
    const source = header + body;
    const start = header.length + offset;
    const edits = [{ start, end: Math.min(start + length, source.length), text }];
    if (otherEdit && start > 0) edits.push({ start: 0, end: 0, text: otherEdit });
    if (!createEditValidator('a.js', source)(edits)) return;
    acceptedCount++;
    expect(findSyntaxError('a.js', applyEdits(source, edits))).toBeUndefined();
  };
  const otherEdit = fc.constantFrom('', '', "import x from 'x';", 'let taken;', "'use strict';");
  await fc.assert(fc.property(headers, edit, otherEdit, checkEdit), { seed: 3, numRuns: 2000 });
  expect(acceptedCount).toBeGreaterThan(50);
});
