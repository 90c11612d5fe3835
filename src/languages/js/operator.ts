import type { MutationMetadata } from '../../syntax/mutant.js';
import type { OperatorMetadata } from '../../syntax/operator.js';
import type { Origin, Reference } from './modules/module-graph.js';
import type { Edit } from './render/edits.js';
import type { Code, Kind } from './tree/code.js';

export interface Mutation extends MutationMetadata {
  /** The first edit gives the mutant's location. The others may be in other files. */
  edit: Edit | Edit[];

  /** The mutant is equivalent to forcing `condition` to `to`. Mutants that force the same are duplicates. */
  forces?: { condition: Code; to: boolean } | undefined;
  /** Keep it only if no other mutant lies in this node. */
  unlessProbed?: Code | undefined;
  /** It is too broad to count as a mutant of its location, so it displaces no other mutant. */
  complements?: boolean;

  /** Is used instead if `edit` would give invalid code. */
  alternative?: Mutation | undefined;
  /** Keep it only if this many nodes in the diff yield the same mutant. */
  minOccurrences?: number;
  /** Makes the reports group the mutant with the other call sites of this helper. */
  helper?: { name: string; substitute?: string };
  /** The old text, for the reports. Default: the text of `was` of the first edit's target. */
  was?: string | undefined;
}

export interface Context<Options = Record<string, unknown>> {
  options: Options;
  /** All added and edited nodes of this file, in source order. */
  changes: readonly Code[];
  /** Follows a name through variables, imports and re-exports. */
  originOf(code: Code): Origin;
  /** Returns the calls of a changed top-level function, in any source file. */
  findCalls(definition: Code): Code[];
  /** Refers, at `site`, to the value of `target`, which may be in another file. */
  createReference(site: Code, target: Code): Reference | undefined;
  /** Whether `--sweep` names the function that `callee` refers to. */
  isSwept(callee: Code): boolean;
  /** Returns the substitute for `callee` from `helpers` or `--sweep`. */
  getSubstitute(callee: Code): Reference | undefined;
}

export interface CodeOperator<Options = Record<string, unknown>> extends OperatorMetadata<Options> {
  /** Call `mutate` only for nodes of these kinds. Default: all. */
  kinds?: Kind[];
  /** Also call `mutate` for the unchanged uses of a function that `--sweep` names. */
  sweeps?: boolean;

  /** Called for every added or edited node, outermost first. */
  mutate?(code: Code, context: Context<Options>): Iterable<Mutation>;
}
