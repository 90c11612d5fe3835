import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { builtInOperators } from '../../operators/index.js';
import { formatExample, formatOptions } from '../../src/generation/format-operator.js';
import { projectRoot } from '../support/repo.js';

test('docs/operators.md shows the examples as they are; vitest -u rewrites it', async () => {
  const page = path.join(projectRoot, 'docs/operators.md');
  const [prose] = fs.readFileSync(page, 'utf8').split('## Catalogue\n');
  const sections = builtInOperators.flatMap((operator) => [
    `### ${operator.id}`,
    operator.summary,
    ...formatOptions(operator),
    ...operator.examples.map((example) => `${example.title}:\n\n\`\`\`text\n${formatExample(example)}\n\`\`\``),
  ]);
  await expect(`${prose}## Catalogue\n\n${sections.join('\n\n')}\n`).toMatchFileSnapshot(page);
});
