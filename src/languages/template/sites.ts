import type { TextEdit } from '../../core/text.js';
import type { MutationMetadata } from '../../syntax/mutant.js';
import type { OperatorMetadata } from '../../syntax/operator.js';
import type { Span } from '../../syntax/syntax-node.js';

/** A position in a Vue or Svelte template at which code decides what is rendered. */
export interface TemplateSite extends Span {
  /**
   * A `condition` and the list of a `loop` are expressions. An `attribute` is a whole bound attribute, directive or
   * event handler. An `interpolation` includes its braces.
   */
  kind: 'condition' | 'loop' | 'attribute' | 'interpolation';
  text: string;
  /** For an attribute: its name without a prefix such as `:`, `v-bind:` or `bind:`. */
  name?: string;
}

export interface TemplateMutation extends MutationMetadata {
  edit: TextEdit;
}

export interface TemplateOperator<Options = Record<string, unknown>> extends OperatorMetadata<Options> {
  /** Called for every site that the old template did not have. */
  mutateTemplate?(site: TemplateSite, context: { options: Options }): Iterable<TemplateMutation>;
}
