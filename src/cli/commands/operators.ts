import { getOperator, loadOperators, selectOperators } from '../../api/load-operators.js';
import type { Project } from '../../core/config.js';
import { formatExample, formatOptions } from '../../generation/format-operator.js';
import type { Operator } from '../../operator-api/index.js';
import { sanitizeText } from '../../reporters/sanitize.js';

function formatOperatorList(operators: Operator[], isEnabled: (operator: Operator) => boolean): string {
  const width = Math.max(...operators.map(({ id }) => id.length)) + 2;
  const rows = operators.map(
    (operator) => `${operator.id.padEnd(width)}${isEnabled(operator) ? '' : '(off) '}${operator.summary}`,
  );
  return [...rows, '', 'For examples: mutant operators ID'].join('\n');
}

function formatOperatorDetails(operator: Operator): string {
  const examples = operator.examples.map(
    (example) => `${example.title}\n${formatExample(example).replace(/^/gm, '  ')}`,
  );
  return [`${operator.id}: ${operator.summary}`, ...formatOptions(operator), ...examples].join('\n\n');
}

export async function runOperatorsCommand(project: Project, id: string | undefined): Promise<number> {
  const operators = await loadOperators(project, (message) => process.stderr.write(`${sanitizeText(message)}\n`));
  const enabledIds = new Set(selectOperators(operators, project.config).map((operator) => operator.id));
  const selectedOperator = id === undefined ? undefined : getOperator(operators, id);
  const text = selectedOperator
    ? formatOperatorDetails(selectedOperator)
    : formatOperatorList(operators, (operator) => enabledIds.has(operator.id));
  process.stdout.write(`${project.config.json ? JSON.stringify(selectedOperator ?? operators, null, 2) : text}\n`);
  return 0;
}
