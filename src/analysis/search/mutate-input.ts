import type { Dictionary, ValuePool } from './dictionary.js';
import { isComplete, listSlots, type Slot } from './inputs.js';
import type { Input, Value } from './values.js';

const maxGeneratedLength = 1100;

/** Derives inputs from others. It is seeded, and it keeps each value to a type that the tests pass in its slot. */
export class InputMutator {
  #state = 0x2545f491;

  /** `dictionaries` are drawn from with equal probability, so a small one of the site's literals weighs most. */
  constructor(
    private readonly pool: ValuePool,
    private readonly dictionaries: Dictionary[],
  ) {}

  /** Returns an integer from 0 to `limit - 1`, by xorshift. */
  getRandomIndex(limit: number): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return limit > 0 ? (this.#state >>> 0) % limit : 0;
  }

  pickItem<Item>(items: readonly Item[]): Item {
    return items[this.getRandomIndex(items.length)] as Item;
  }

  mutateInput(input: Input): Input {
    let result = input;
    for (let count = 1 + this.getRandomIndex(3); count > 0; count--) {
      const next =
        result.length > 1 && this.getRandomIndex(6) === 0 ? this.#mutateCalls(result) : this.#mutateValue(result);
      if (isComplete(next)) result = next;
    }
    return result;
  }

  #mutateCalls(input: Input): Input {
    const index = this.getRandomIndex(input.length - 1);
    const call = input[index] as Input[number];
    if (this.getRandomIndex(2) === 0 || input.length > 12) return input.toSpliced(index, 1);
    const copy = { ...call, id: -1 - this.getRandomIndex(1e9) };
    return input.toSpliced(index + 1, 0, ...this.#mutateValue([copy]));
  }

  #mutateValue(input: Input): Input {
    const slot = this.pickItem(listSlots(input));
    const recorded = this.getRandomIndex(5) === 0 ? this.pickItem(this.pool.getValues(slot.key)) : undefined;
    return slot.replaceValue(recorded?.kind === slot.value.kind ? recorded : this.#deriveValue(slot));
  }

  #deriveValue({ value, key }: Slot): Value {
    if (value.kind === 'array') return { ...value, items: this.#deriveItems(value.items, key) };
    if (value.kind === 'object') return { ...value, entries: this.#deriveEntries(value.entries, key) };
    if (value.kind === 'primitive') {
      if (typeof value.value === 'string') return { ...value, value: this.#deriveString(value.value, key) };
      if (typeof value.value === 'number') return { ...value, value: this.#deriveNumber(value.value) };
      if (typeof value.value === 'boolean') return { ...value, value: !value.value };
    }
    return this.pickItem(this.pool.getValues(key)) ?? value;
  }

  #deriveItems(items: Value[], key: string): Value[] {
    if (key.endsWith('(')) {
      const next = this.pickItem(this.pool.getValues(key + items.length));
      return next ? [...items, next] : items;
    }
    const index = this.getRandomIndex(items.length);
    const item = this.pickItem(this.getRandomIndex(2) === 0 ? items : this.pool.getValues(`${key}[]`));
    const choice = this.getRandomIndex(6);
    if (choice < 2 || !item) return choice === 0 ? [] : items.toSpliced(index, 1);
    if (choice === 2) return items.toReversed();
    const length = Math.min(40, Math.max(0, Math.ceil(this.#pickNumber()) + 1));
    return choice === 3
      ? Array.from({ length }, (_, position) => items[position] ?? item)
      : items.toSpliced(index, 0, item);
  }

  #deriveEntries(entries: [string, Value][], key: string): [string, Value][] {
    const absentNames = this.pool.listProperties(key).filter((name) => !entries.some(([other]) => other === name));
    const usedNames = absentNames.filter((name) => this.dictionaries[0]?.names.includes(name));
    const name = this.pickItem(usedNames.length > 0 && this.getRandomIndex(2) === 0 ? usedNames : absentNames);
    const added = name && this.pickItem(this.pool.getValues(`${key}.${name}`));
    if (added && this.getRandomIndex(3) > 0) return [...entries, [name, added]];
    const index = this.getRandomIndex(entries.length);
    const entry = entries[index];
    if (!entry || !this.pool.isOptional(key, entry[0])) return entries;
    const newName = this.#deriveString(entry[0], '');
    const isRenamed = this.getRandomIndex(2) === 0 && !entries.some(([other]) => other === newName);
    return isRenamed ? entries.with(index, [newName, entry[1]]) : entries.toSpliced(index, 1);
  }

  #pickNumber(): number {
    return this.pickItem(this.pickItem(this.dictionaries).numbers);
  }

  #deriveNumber(value: number): number {
    const constant = this.#pickNumber();
    const candidates = [constant, constant, constant + 1, constant - 1, value + 1, value - 1, -value, value * 2];
    return this.pickItem([...candidates, value + constant, constant * this.#pickNumber(), value / 2]) || 0;
  }

  #deriveString(text: string, key: string): string {
    const token = this.pickItem(this.pickItem(this.dictionaries).strings);
    const characters = [...text];
    const start = this.getRandomIndex(characters.length + 1);
    const end = start + this.getRandomIndex(Math.min(6, characters.length - start + 1));
    const [head, middle, tail] = [[0, start], [start, end], [end]].map((range) =>
      characters.slice(...range).join(''),
    ) as [string, string, string];
    const recorded = this.pickItem(this.pool.getValues(key));
    const other = recorded?.kind === 'primitive' && typeof recorded.value === 'string' ? recorded.value : text;
    const number = this.#deriveNumber(this.#pickNumber());
    const derivations = [
      () => token,
      () => text + token,
      () => token + text,
      () => head + token + middle + tail,
      () => head + token + tail,
      () => head + tail,
      () => head + middle + middle + tail,
      () => text + token + other,
      () => head + other.slice(this.getRandomIndex(other.length)),
      () => (text === text.toUpperCase() ? text.toLowerCase() : head + middle.toUpperCase() + tail),
      () => text.replace(/\d+|$/, String(number)),
      () => (text || 'a').repeat(maxGeneratedLength / (text.length || 1)).slice(0, Math.max(0, number)),
    ];
    return this.pickItem(derivations)().slice(0, maxGeneratedLength).toWellFormed();
  }
}
