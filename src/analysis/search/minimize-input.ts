import { formatInput, isComplete, listSlots, type Slot } from './inputs.js';
import { emptyFunction, type Input, type Value } from './values.js';

/** `isLossy` marks the removal of a property or an argument, which the function's type may require. */
interface Reduction {
  input: Input;
  isLossy: boolean;
}

const maxAttemptCount = 600;

function* shortenText(text: string): Iterable<string> {
  const characters = [...text];
  for (let length = characters.length >> 1; length > 0; length >>= 1) {
    for (let start = 0; start < characters.length; start += length) yield characters.toSpliced(start, length).join('');
  }
}

function* reduceValue({ value, key }: Slot): Iterable<Value> {
  if (value.kind === 'function') yield emptyFunction;
  else if (value.kind === 'object') {
    for (const index of value.entries.keys()) yield { ...value, entries: value.entries.toSpliced(index, 1) };
  } else if (value.kind === 'array') {
    if (key.endsWith('(')) yield { ...value, items: value.items.slice(0, -1) };
    else for (const index of value.items.keys()) yield { ...value, items: value.items.toSpliced(index, 1) };
  } else if (value.kind === 'primitive' && typeof value.value === 'string') {
    for (const text of shortenText(value.value)) yield { ...value, value: text };
  } else if (value.kind === 'primitive' && typeof value.value === 'number') {
    for (const number of [1, Math.round(value.value)]) yield { ...value, value: number };
  }
}

function* listReductions(input: Input): Iterable<Reduction> {
  for (let index = input.length - 2; index >= 0; index--) yield { input: input.toSpliced(index, 1), isLossy: false };
  for (const slot of listSlots(input)) {
    const isLossy = slot.value.kind === 'object' || slot.key.endsWith('(');
    for (const value of reduceValue(slot)) yield { input: slot.replaceValue(value), isLossy };
  }
}

/** Returns a shorter input that still differs. `compareRuns` returns the difference that an input shows. */
export async function minimizeInput(
  initialInput: Input,
  compareRuns: (input: Input) => Promise<string[] | undefined>,
  deadline: number,
): Promise<Input> {
  let best = { input: initialInput, difference: await compareRuns(initialInput) };
  const attempted = new Set<string>();
  const isThrown = (difference?: string[]): string => `${difference?.map((text) => text.startsWith('throws'))}`;
  for (let hasShrunk = true; hasShrunk;) {
    hasShrunk = false;
    const { length } = formatInput(best.input);
    for (const { input, isLossy } of listReductions(best.input)) {
      if (attempted.size > maxAttemptCount || Date.now() > deadline) return best.input;
      const text = isComplete(input) ? formatInput(input) : undefined;
      if (!text || text.length >= length || attempted.has(text)) continue;
      attempted.add(text);
      const difference = await compareRuns(input);
      const hasNewGap = /undefined|NaN/.test(`${difference}`) && !/undefined|NaN/.test(`${best.difference}`);
      if (!difference || isThrown(difference) !== isThrown(best.difference) || (isLossy && hasNewGap)) continue;
      best = { input, difference };
      hasShrunk = true;
      break;
    }
  }
  return best.input;
}
