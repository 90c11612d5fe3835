/** An argument of a declared type. `code` is a value that must stay as it is, such as a member of a union of literals. */
export type SampleValue =
  | { kind: 'primitive'; value: string | number | boolean }
  | { kind: 'array'; items: SampleValue[] }
  | { kind: 'object'; entries: [string, SampleValue][] }
  | { kind: 'code'; text: string };

/** A call that the types of an exported function allow. */
export interface DeclaredCall {
  exportName: string;
  args: SampleValue[];
  isAsync: boolean;
}
