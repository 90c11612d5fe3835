import { type Call, formatValue, type Import, type Input, isIdentifier, type Reference, type Value } from './values.js';

/** One value of an input, with the means to replace it. */
export interface Slot {
  value: Value;
  /** Equal for the same parameter, property or list of the same function, in any input. */
  key: string;
  /** Returns a copy of the input. */
  replaceValue(value: Value): Input;
}

export function getCalleeName({ callee: { source, path } }: Call): string {
  return path.at(-1) ?? (typeof source === 'number' ? '()' : source.name);
}

function addSlots(slot: Slot, slots: Slot[]): void {
  const { value, key, replaceValue } = slot;
  slots.push(slot);
  if (value.kind === 'array') {
    const isArgumentList = key.endsWith('(');
    for (const [index, item] of value.items.entries()) {
      const replaceItem = (next: Value): Input => replaceValue({ ...value, items: value.items.with(index, next) });
      addSlots({ value: item, key: isArgumentList ? key + index : `${key}[]`, replaceValue: replaceItem }, slots);
    }
  } else if (value.kind === 'object') {
    for (const [index, [name, item]] of value.entries.entries()) {
      const replaceEntry = (next: Value): Input =>
        replaceValue({ ...value, entries: value.entries.with(index, [name, next]) });
      addSlots({ value: item, key: `${key}.${name}`, replaceValue: replaceEntry }, slots);
    }
  }
}

/** Lists every value, outermost first. The arguments of a call are an array whose key ends in a parenthesis. */
export function listSlots(input: Input): Slot[] {
  const slots: Slot[] = [];
  for (const [index, call] of input.entries()) {
    const replaceValue = (list: Value): Input =>
      input.with(index, { ...call, args: list.kind === 'array' ? list.items : call.args });
    addSlots({ value: { kind: 'array', items: call.args }, key: `${getCalleeName(call)}(`, replaceValue }, slots);
  }
  return slots;
}

export function listReferences(input: Input): Reference[] {
  const values = [...input.map(({ callee }) => callee), ...listSlots(input).map(({ value }) => value)];
  return values.filter((value) => value.kind === 'reference');
}

export function listImports(input: Input): Import[] {
  const imports = listReferences(input).flatMap(({ source }) => (typeof source === 'number' ? [] : source));
  return [...new Map(imports.map((entry) => [entry.name, entry])).values()];
}

/** Returns false if a call uses the result of one that is missing or comes later. */
export function isComplete(input: Input): boolean {
  return input.every((call, index) =>
    listReferences([call]).every(
      ({ source }) => typeof source !== 'number' || input.slice(0, index).some(({ id }) => id === source),
    ),
  );
}

const formatPath = (path: string[]): string =>
  path.map((key) => (isIdentifier(key) ? `.${key}` : `[${JSON.stringify(key)}]`)).join('');

/**
 * Prints an input as statements. A result that is used once is inlined. With `isObserved`, the text is a function body
 * that passes its callbacks to `$spy`, and what the last call may change to `$watch`.
 */
export function formatInput(input: Input, isObserved = false): string {
  const references = Map.groupBy(listReferences(input), ({ source }) => source);
  const names = new Set(listImports(input).map(({ name }) => name));
  const expressions = new Map<number, string>();
  const formatReference = ({ source, path }: Reference): string =>
    (typeof source === 'number' ? expressions.get(source) : source.name) + formatPath(path);
  const format = { formatReference, formatFunction: isObserved ? (text: string) => `$spy(${text})` : undefined };
  const statements: string[] = [];
  for (const call of input) {
    const isWatched = isObserved && call === input.at(-1);
    const args = call.args.map((value, index) => {
      const text = formatValue(value, format);
      return isWatched && /array|object/.test(value.kind) ? `$watch("argument ${index + 1}", ${text})` : text;
    });
    const { source, path } = call.callee;
    const callee =
      isWatched && typeof source === 'number' && path.length > 0
        ? `$watch("the receiver", ${expressions.get(source)})${formatPath(path)}`
        : formatReference(call.callee);
    const constructed = callee.includes('(') ? `new (${callee})` : `new ${callee}`;
    const text = `${call.isAwaited ? 'await ' : ''}${call.isNew ? constructed : callee}(${args.join(', ')})`;
    const useCount = references.get(call.id)?.length ?? 0;
    if (useCount === 0) statements.push(isWatched ? `$start(); return ${text}` : text);
    else if (useCount === 1) expressions.set(call.id, call.isAwaited ? `(${text})` : text);
    else {
      let name = `${call.className?.replace(/^./, (letter) => letter.toLowerCase()) ?? 'value'}`;
      if (!/^[a-z]\w{4,}$/.test(name) || /^(function|object|class)$/.test(name)) name = 'value';
      while (names.has(name)) name += '2';
      names.add(name);
      expressions.set(call.id, name);
      statements.push(`const ${name} = ${text}`);
    }
  }
  return statements.join('; ');
}
