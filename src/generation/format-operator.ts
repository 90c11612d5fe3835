import type { Example, OperatorMetadata } from '../syntax/operator.js';

/** Returns the label and the code of each part of an example. */
function listExampleRows({ before, after, files = {}, mutants, sweep, helpers }: Example): [string, string][] {
  const settings = { ...(sweep && { sweep }), ...(helpers && { helpers }) };
  const rows: [string, string | undefined][] = [
    ['config', Object.keys(settings).length > 0 ? JSON.stringify(settings) : undefined],
    ...Object.entries(files),
    ['before', before || '(nothing)'],
    ['after', after],
    ...(mutants.length > 0 ? mutants : ['(none)']).map((text): [string, string] => ['mutant', text]),
  ];
  return rows.flatMap(([label, code]) => (code === undefined ? [] : [[label, code.trimEnd()]]));
}

export function formatExample(example: Example): string {
  const rows = listExampleRows(example);
  const width = Math.max(...rows.map(([label]) => label.length)) + 2;
  return rows.map(([label, code]) => label.padEnd(width) + code.replaceAll('\n', `\n${' '.repeat(width)}`)).join('\n');
}

export function formatOptions({ options = {} }: OperatorMetadata): string[] {
  return Object.entries(options).map(
    ([name, value]) => `Option \`${name}\`, by default \`${JSON.stringify(value).replaceAll(',', ', ')}\`.`,
  );
}
