/** A change and the mutants that an operator must generate for it. */
export interface Example {
  title: string;
  /** Selects the language by its extension. Default: `example.js`. */
  file?: string;
  /** Omitted for a new file. */
  before?: string;
  after: string;
  /** Other files of the project, the same before and after. */
  files?: Record<string, string>;
  options?: Record<string, unknown>;
  helpers?: Record<string, string>;
  sweep?: string[];
  /** The whole text of each mutated file. Order and white space are not compared. */
  mutants: string[];
}

export type ExampleInput = Omit<Example, 'title' | 'mutants'>;

/** The language-neutral fields of an operator. Each language defines the method by which it calls operators. */
export interface OperatorMetadata<Options = Record<string, unknown>> {
  /** Lower case, with hyphens. */
  id: string;
  summary: string;
  /** 0 to 100: how directly its mutants test a change. Default: 50. */
  rank?: number;
  /** The options that it accepts, with their defaults. */
  options?: Options;
  /** Its tests and its documentation. At least one expects no mutant. */
  examples: Example[];
}
