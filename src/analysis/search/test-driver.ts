import { createStub, isStub } from './stub.js';
import { awaitWithTimeout, runWithTimeout } from './time-limit.js';

type Callback = (...args: unknown[]) => unknown;

/** Runners, assertion libraries and the like. Their results do not matter, and loading them takes long. */
const testLibraryPattern =
  /^(node:test|(node:)?assert(\/strict)?|vitest|@jest\/.*|mocha|tape?|ava|uvu.*|chai.*|should|expect|sinon|supertest|@testing-library\/.*|@vue\/test-utils|msw.*)$/;
const globalNames =
  'describe suite context test it specify expect before beforeAll beforeEach after afterAll afterEach jest vi';
const testTimeoutMs = 300;
const asyncTimeoutMs = 20;

/**
 * Runs the bodies of tests only for the calls that they make. Every assertion passes and nothing is mocked, so it gives
 * no verdict, and it needs none of the permissions that a real runner needs.
 */
export class TestDriver {
  testName = '';
  readonly #queue: { name: string; callbacks: Callback[] }[] = [];
  #scope = { names: [] as string[], hooks: [] as Callback[] };
  readonly #context = this.#createStub('t');

  constructor() {
    for (const name of globalNames.split(' ')) Reflect.set(globalThis, name, this.#createStub(name));
  }

  /** Returns undefined unless `specifier` names a test library. */
  findLibrary(specifier: string): object | undefined {
    if (!testLibraryPattern.test(specifier)) return undefined;
    return this.#createStub(/^(node:test|tape?|ava)$/.test(specifier) ? 'test' : 'library');
  }

  /** `loadFile` runs the top level of the test file `name`. */
  async runFile(name: string, loadFile: () => unknown, deadline: number): Promise<void> {
    this.#scope = { names: [name], hooks: [] };
    this.testName = name;
    await this.#runCallback(loadFile, deadline - Date.now());
    for (let test = this.#queue.shift(); test && Date.now() < deadline; test = this.#queue.shift()) {
      this.testName = test.name;
      this.#scope = { names: [test.name], hooks: [] };
      for (const callback of test.callbacks) await this.#runCallback(callback, testTimeoutMs);
    }
    this.#queue.length = 0;
  }

  async #runCallback(callback: Callback, timeoutMs: number): Promise<void> {
    try {
      const result = runWithTimeout(() => callback.call(this.#context, this.#context), timeoutMs);
      await awaitWithTimeout(result, asyncTimeoutMs);
    } catch {
      // The calls that it made before the error are recorded.
    }
  }

  #createStub(name: string): object {
    return createStub((path, args) => this.#handleCall(path, args), [name]);
  }

  #handleCall(path: string[], args: unknown[], row?: unknown[]): unknown {
    const names = path.filter((name) => !/^(default|only|concurrent|serial|sequential|\(\))$/.test(name));
    const name = names.at(-1) ?? '';
    const found = args.find((value): value is Callback => typeof value === 'function' && !isStub(value));
    const callback = found && row ? (): unknown => found(...row) : found;
    if (name === 'each' || name === 'for') {
      const [rows] = args;
      return (...testArgs: unknown[]) => {
        for (const item of Array.isArray(rows) ? rows : [])
          this.#handleCall(names.slice(0, -1), testArgs, name === 'each' && Array.isArray(item) ? item : [item]);
      };
    }
    if (!callback) return undefined;
    const scope = this.#scope;
    const title = [...scope.names, ...(typeof args[0] === 'string' ? [args[0]] : [])];
    if (/^(describe|suite|context)$/.test(name)) {
      this.#scope = { names: title, hooks: [...scope.hooks] };
      this.#callIgnoringErrors(callback);
      this.#scope = scope;
    } else if (name === 'beforeEach') scope.hooks.push(callback);
    else if (/^(test|it|specify|before|beforeAll)$/.test(name))
      this.#queue.push({ name: title.join(' > '), callbacks: [...scope.hooks, callback] });
    else if (/^(expect|hoisted|throws|throwsAsync|rejects|doesNotThrow|doesNotReject)$/.test(name)) {
      const result = this.#callIgnoringErrors(callback);
      return name === 'hoisted' ? result : undefined;
    }
    return /^(fn|spy)$/.test(name) ? callback : undefined;
  }

  #callIgnoringErrors(callback: Callback): unknown {
    try {
      return callback.call(this.#context);
    } catch {
      return undefined;
    }
  }
}
