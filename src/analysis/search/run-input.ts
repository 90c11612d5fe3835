import { subscribe } from 'node:diagnostics_channel';
import { setImmediate } from 'node:timers/promises';
import { formatResult } from './format-result.js';
import { formatInput, listImports } from './inputs.js';
import { ModuleRegistry } from './module-registry.js';
import { awaitWithTimeout, runWithTimeout, TimeoutError } from './time-limit.js';
import type { Import, Input } from './values.js';

/** What a caller sees of the last call of an input. */
export interface Observation {
  /** The returned value, or `throws …`. */
  result: string;
  /** Its calls of callbacks, and the final state of its arguments and receiver. */
  effects: string[];
  /** The engine threw the error, and not the project's own code. */
  isAccident: boolean;
}

type Program = (...args: unknown[]) => unknown;

const accidentPattern =
  /^throws (ReferenceError|SyntaxError: (Unexpected (token '.+'|identifier.*)|Invalid or unexpected token)$|TypeError: .*(is not (a function|a constructor|iterable)|Cannot (read|set|convert|destructure|create prop|use 'in'|assign|mix)|must be of type|Reduce of empty|called on)|RangeError: (Maximum call|Invalid (array|string) length))/;
const callTimeoutMs = 150;
const { now } = Date;
const loadTimeoutMs = 5000;
const AsyncFunction = (async () => {}).constructor as FunctionConstructor;
const programs = new WeakMap<Input, { imports: Import[]; run: Program }>();

/** The current input has asked for something that it cannot have here, so it would behave differently by hand. */
let isTainted = false;
const markAsTainted = (): void => {
  isTainted = true;
};
for (const scope of ['fs', 'net', 'child', 'worker', 'addon', 'ffi', 'wasi', 'inspector'])
  subscribe(`node:permission-model:${scope}`, markAsTainted);

function compileInput(input: Input): { imports: Import[]; run: Program } {
  const imports = listImports(input);
  const createFunction = input.some(({ isAwaited }) => isAwaited) ? AsyncFunction : Function;
  const parameters = ['$spy', '$watch', '$start', ...imports.map(({ name }) => name)];
  return { imports, run: createFunction(...parameters, formatInput(input, true)) as Program };
}

function observeProgram(
  run: Program,
  imports: unknown[],
  isAsync: boolean,
): Observation | undefined | Promise<Observation | undefined> {
  /** Undefined until the last call starts. */
  let calls: string[] | undefined;
  const watched: [string, unknown][] = [];
  const createSpy = (callback: Program): Program =>
    new Proxy(callback, {
      apply(target, receiver, args) {
        if (calls && calls.length < 20)
          calls.push(`calls back with (${args.map((value) => formatResult(value, 5)).join(', ')})`);
        return Reflect.apply(target, receiver, args);
      },
    });
  const watchValue = (name: string, value: unknown): unknown => {
    watched.push([name, value]);
    return value;
  };
  const createObservation = (result: string): Observation | undefined => {
    // An input whose earlier call throws is tested as that shorter input.
    if (isTainted || !calls) return undefined;
    const states = watched.map(([name, value]) => `leaves ${name} as ${formatResult(value)}`);
    return {
      result,
      effects: [calls.join(', ') || 'does not call back', ...states],
      isAccident: accidentPattern.test(result),
    };
  };
  const observeValue = (value: unknown): Observation | undefined => createObservation(formatResult(value));
  const observeError = (error: unknown): Observation | undefined =>
    error instanceof TimeoutError ? undefined : createObservation(`throws ${formatResult(error)}`);
  isTainted = false;
  try {
    const value = run(createSpy, watchValue, () => (calls = []), ...imports);
    return isAsync ? awaitWithTimeout(value, callTimeoutMs / 4).then(observeValue, observeError) : observeValue(value);
  } catch (error) {
    return observeError(error);
  }
}

/** One instance of the project, with `texts` in place of its files. */
export class Subject {
  readonly #registry: ModuleRegistry;
  readonly #imports = new Map<string, unknown>();

  constructor(texts: Record<string, string>) {
    this.#registry = new ModuleRegistry({ texts, onStubUse: markAsTainted });
  }

  hasLoaded(file: string): boolean {
    return this.#registry.hasLoaded(file);
  }

  /**
   * Runs the printed text of each input. An observation is undefined if its input timed out, or needed a permission or
   * a missing module. Inputs share a timer, which costs more to start than most of them take.
   */
  async runInputs(inputs: Input[], onStart?: (index: number) => void): Promise<(Observation | undefined)[]> {
    const starters = inputs.map((input) => this.#prepareInput(input));
    const observations: (Observation | undefined)[] = [];
    const runSome = (): Promise<Observation | undefined> | undefined => {
      for (const endTime = now() + callTimeoutMs / 2; observations.length < inputs.length && now() < endTime;) {
        onStart?.(observations.length);
        const observation = starters[observations.length]?.();
        if (observation instanceof Promise) return observation;
        observations.push(observation);
      }
      return undefined;
    };
    while (observations.length < inputs.length) {
      try {
        const pending = runWithTimeout(runSome, callTimeoutMs);
        if (pending) observations.push(await pending);
      } catch {
        observations.push(undefined);
      }
    }
    return observations;
  }

  async runInput(input: Input): Promise<Observation | undefined> {
    const [observation] = await this.runInputs([input]);
    // A socket connects only in a later tick.
    await setImmediate();
    return isTainted ? undefined : observation;
  }

  /** Returns undefined if a module of `input` does not load. */
  #prepareInput(input: Input): (() => Observation | undefined | Promise<Observation | undefined>) | undefined {
    try {
      const { imports, run } = programs.getOrInsertComputed(input, compileInput);
      const values = imports.map((entry) => this.#loadImport(entry));
      return () =>
        observeProgram(
          run,
          values,
          input.some(({ isAwaited }) => isAwaited),
        );
    } catch {
      return undefined;
    }
  }

  #loadImport({ file, exportName }: Import): unknown {
    const exports = this.#imports.getOrInsertComputed(file, () => {
      try {
        return runWithTimeout(() => this.#registry.loadModule(file), loadTimeoutMs);
      } catch {
        return undefined;
      }
    }) as Record<string, unknown> | undefined;
    if (exports === undefined) throw new Error(`${file} does not load.`);
    return exportName === undefined || (exportName === 'default' && !exports.__esModule)
      ? exports
      : exports[exportName];
  }
}

/** Returns how each of two observations reads where they differ. Undefined if they do not, or prove nothing. */
export function findDifference(original?: Observation, mutant?: Observation): [string, string] | undefined {
  if (!original || !mutant || original.isAccident) return undefined;
  if (original.result !== mutant.result) return [original.result, mutant.result];
  const index = original.effects.findIndex((effect, position) => effect !== mutant.effects[position]);
  return index < 0 ? undefined : [original.effects[index] as string, mutant.effects[index] ?? ''];
}
