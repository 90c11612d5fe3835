import type { MutationMetadata } from '../../syntax/mutant.js';
import type { OperatorMetadata } from '../../syntax/operator.js';
import type { TreeEdit, TreeNode } from './tree-node.js';

export interface TreeMutation extends MutationMetadata {
  edit: TreeEdit;
  /** Keep it only if no other mutant lies in this node. */
  unlessProbed?: TreeNode | undefined;
  /** It reverts several changes at once, so it tests none of them by itself. */
  isComposite?: boolean;
  /** Makes the reports group the mutant with the other call sites of this helper. */
  helper?: { name: string };
  /** Is used instead if `edit` would give invalid code. */
  alternative?: TreeMutation | undefined;
}

export interface TreeContext<Options = Record<string, unknown>> {
  options: Options;
  /** Returns the function that `call` names, if a changed file defines it. */
  findDefinition(call: TreeNode): TreeNode | undefined;
}

export interface TreeOperator<Options = Record<string, unknown>> extends OperatorMetadata<Options> {
  /** Called for every added or edited node of a Python, Go or Rust file, outermost first. */
  mutateTree?(node: TreeNode, context: TreeContext<Options>): Iterable<TreeMutation>;
}
