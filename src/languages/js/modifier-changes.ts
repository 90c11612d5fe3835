import type { ChangedRegion } from '../../syntax/language.js';
import type { Code, Source } from './tree/code.js';

function describeModifiers({ node }: Code): string {
  const fields = node as {
    async?: boolean;
    generator?: boolean;
    static?: boolean;
    kind?: string;
    directives?: { value: { value: string } }[];
  };
  const accessor = /^[gs]et$/.test(fields.kind ?? '') && fields.kind;
  return [
    fields.async,
    fields.generator,
    fields.static,
    accessor,
    fields.directives?.map(({ value }) => value.value).join(),
  ]
    .map((modifier) => modifier || '')
    .join();
}

/** Finds the changes that the tree omits and that can still change behaviour, such as `async` or `'use server'`. */
export function findModifierChanges({ root, text }: Source): ChangedRegion[] {
  return root
    .findAll(
      (code) =>
        code.old &&
        (code.category === 'block' || code.is('Function', 'ClassProperty')) &&
        describeModifiers(code) !== describeModifiers(code.old),
    )
    .map(({ start, end }) => ({ start, end: start + text.slice(start, end).search(/\r?\n|$/), scope: { start, end } }));
}
