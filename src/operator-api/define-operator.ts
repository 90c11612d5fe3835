import type { CodeOperator } from '../languages/js/operator.js';
import type { TemplateOperator } from '../languages/template/sites.js';
import type { HunkOperator } from '../languages/text/mutator.js';
import type { TreeOperator } from '../languages/tree-sitter/operator.js';

export type Operator<Options = Record<string, unknown>> = CodeOperator<Options> &
  Pick<TreeOperator<Options>, 'mutateTree'> &
  Pick<HunkOperator, 'mutateHunk'> &
  Pick<TemplateOperator<Options>, 'mutateTemplate'>;

/** Infers the type of `context.options` from the operator's `options`. */
export function defineOperator<Options extends Record<string, unknown>>(operator: Operator<Options>): Operator {
  return operator as Operator;
}
