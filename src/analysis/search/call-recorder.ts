import path from 'node:path';
import { types } from 'node:util';
import { listReferences } from './inputs.js';
import { readSource } from './module-registry.js';
import { isStub } from './stub.js';
import { type Call, captureValue, emptyFunction, type Input, isIdentifier, type Reference } from './values.js';

export interface Seed {
  input: Input;
  /** Absent unless a test made the call itself. */
  test?: string;
}

const maxCallCount = 12;
const maxSeedCount = 6000;

/** Data is copied into an input. An object with behaviour is rebuilt by the calls that made it. */
function hasBehaviour(value: unknown): value is object {
  if (typeof value === 'function') return !isStub(value);
  if (typeof value !== 'object' || value === null || types.isProxy(value)) return false;
  const className = (Object.getPrototypeOf(value)?.constructor?.name ?? 'Object') as string;
  if (className !== 'Object') return !(className in globalThis);
  return Object.values(Object.getOwnPropertyDescriptors(value)).some((entry) => typeof entry.value === 'function');
}

function findLocalName(importer: string, specifier: string): string | undefined {
  const quoted = `['"]${RegExp.escape(specifier)}['"]`;
  const pattern = `import (?:\\* as )?([\\w$]+)(?:,[^'"]*)? from ${quoted}|([\\w$]+) = require\\(${quoted}\\)(?!\\.)`;
  const [, imported, required] = new RegExp(pattern).exec(readSource(importer)) ?? [];
  return imported ?? required;
}

/** Records the calls that cross the boundary of a module, through proxies around its exports and their results. */
export class CallRecorder {
  readonly seeds: Seed[] = [];
  readonly #calls = new Map<number, Call>();
  /** By call, the later calls on its result. */
  readonly #histories = new Map<number, number[]>();
  readonly #proxies = new WeakMap<object, { target: object; reference: Reference }>();
  #callCount = 0;

  /** `getTestName` names the test that is running. */
  constructor(private readonly getTestName: () => string) {}

  /** `isFromTest` is false for a module that other product code imports. */
  wrapModule(exports: unknown, file: string, importer: string, specifier: string, isFromTest: boolean): unknown {
    if (Object(exports) !== exports) return exports;
    const localName = findLocalName(importer, specifier);
    const fileName = path.parse(file).name.replace(/\W+(.)/g, (_, letter: string) => letter.toUpperCase());
    const moduleName = localName ?? (exports as { name?: unknown }).name ?? fileName;
    const name = typeof moduleName === 'string' && isIdentifier(moduleName) ? moduleName : 'subject';
    const getReference = (key: string): Reference =>
      localName && key !== 'default'
        ? { kind: 'reference', source: { name, file }, path: [key] }
        : { kind: 'reference', source: { name: key === 'default' ? name : key, file, exportName: key }, path: [] };
    const reference: Reference = { kind: 'reference', source: { name, file }, path: [] };
    const hasDefault = Boolean((exports as { __esModule?: boolean }).__esModule) && 'default' in (exports as object);
    // Beside a default import, the local name is not the module's.
    const getExport = (key: string): Reference =>
      hasDefault && key !== 'default' && !readSource(importer).includes(`* as ${localName} `)
        ? { kind: 'reference', source: { name: key, file, exportName: key }, path: [] }
        : getReference(key);
    return this.#wrapValue(exports as object, reference, isFromTest, getExport);
  }

  #wrapValue(target: object, reference: Reference, isFromTest: boolean, getChild?: (key: string) => Reference): object {
    const unwrap = (value: unknown): unknown => this.#proxies.get(value as object)?.target ?? value;
    // The proxy's own target is empty, so that no invariant of a frozen object binds the traps.
    // biome-ignore lint/complexity/useArrowFunction: only a function can be constructed.
    const proxy: object = new Proxy(typeof target === 'function' ? function () {}.bind(undefined) : {}, {
      get: (_, key) => {
        const value = Reflect.get(target, key);
        const isBuiltIn =
          typeof key === 'symbol' ||
          /^(prototype|constructor|then)$/.test(key) ||
          (typeof target === 'function' && /^(call|apply|bind)$/.test(key));
        if (isBuiltIn || !hasBehaviour(value)) return value;
        const child = getChild?.(key) ?? { ...reference, path: [...reference.path, key] };
        return this.#wrapValue(unwrap(value) as object, child, isFromTest);
      },
      set: (_, key, value) => Reflect.set(target, key, unwrap(value)),
      has: (_, key) => key in target,
      ownKeys: () => Reflect.ownKeys(target),
      getPrototypeOf: () => Reflect.getPrototypeOf(target),
      getOwnPropertyDescriptor: (_, key) => {
        const descriptor = Reflect.getOwnPropertyDescriptor(target, key);
        return descriptor && { ...descriptor, configurable: true };
      },
      apply: (_, receiver, args) =>
        this.#recordCall(reference, args, false, isFromTest, () =>
          Reflect.apply(target as () => unknown, unwrap(receiver), args.map(unwrap)),
        ),
      construct: (_, args, newTarget) =>
        newTarget === proxy
          ? (this.#recordCall(reference, args, true, isFromTest, () =>
              Reflect.construct(target as () => unknown, args.map(unwrap)),
            ) as object)
          : Reflect.construct(target as () => unknown, args, newTarget),
    });
    this.#proxies.set(proxy, { target, reference });
    return proxy;
  }

  #recordCall(callee: Reference, args: unknown[], isNew: boolean, isFromTest: boolean, invoke: () => unknown): unknown {
    const id = this.#callCount++;
    let call: Call | undefined;
    try {
      const findReference = (value: object) => (isStub(value) ? emptyFunction : this.#proxies.get(value)?.reference);
      call = { id, callee, args: args.map((value) => captureValue(value, findReference)), isNew, isAwaited: false };
      this.#addCall(call, isFromTest);
    } catch {
      // An input cannot hold this call, nor any that uses its result.
    }
    const wrapResult = (value: unknown): unknown => {
      if (!hasBehaviour(value) || this.#proxies.has(value)) return value;
      if (call) call.className = value.constructor?.name;
      return this.#wrapValue(value, { kind: 'reference', source: id, path: [] }, isFromTest);
    };
    const result = invoke();
    if (!types.isPromise(result)) return wrapResult(result);
    if (call) call.isAwaited = true;
    return result.then(wrapResult);
  }

  #addCall(call: Call, isFromTest: boolean): void {
    if (this.seeds.length >= maxSeedCount) return;
    this.#calls.set(call.id, call);
    const required = new Map([[call.id, call]]);
    const addSources = (user: Call): boolean =>
      listReferences([user]).every(({ source }) => {
        if (typeof source !== 'number' || required.has(source)) return true;
        const creator = this.#calls.get(source);
        if (creator) required.set(source, creator);
        return creator && addSources(creator);
      });
    if (!addSources(call) || required.size > maxCallCount) {
      this.#calls.delete(call.id);
      return;
    }
    // The first calls on an object tend to configure it.
    for (const id of [...required.keys()].flatMap((source) => this.#histories.get(source) ?? [])) {
      const earlier = this.#calls.get(id) as Call;
      if (required.size < maxCallCount) addSources(required.getOrInsert(id, earlier));
    }
    const { source } = call.callee;
    if (typeof source === 'number') this.#histories.getOrInsert(source, []).push(call.id);
    const input = [...required.values()].sort((a, b) => a.id - b.id);
    this.seeds.push({ input, test: isFromTest ? this.getTestName() : undefined });
  }
}
