import { runtimeKey } from '../../runners/hooks/protocol.js';
import { pure } from '../../runners/hooks/pure.js';
import { type Observation, Subject } from './run-input.js';
import type { Input } from './values.js';

export interface ProbedRun {
  input: Input;
  observation: Observation | undefined;
  /** By site that ran, whether its mutant may have given another value there. */
  sites: Map<number, boolean>;
}

function mayDiffer(isSame?: (tools: typeof pure) => boolean): boolean {
  try {
    return !isSame?.(pure);
  } catch {
    return true;
  }
}

/** The project with every switch off. It reports which sites an input reaches. */
export class Probe {
  readonly subject: Subject;
  #sites = new Map<number, boolean>();

  constructor(instrumentedTexts: Record<string, string>) {
    const runtime = {
      loaded() {},
      on: (site: number, isSame?: (tools: typeof pure) => boolean): boolean => {
        if (!this.#sites.get(site)) this.#sites.set(site, mayDiffer(isSame));
        return false;
      },
      value: (_site: number, value: unknown): unknown => value,
      loop: (_site: number, _readOperands: unknown, condition: unknown): unknown => condition,
    };
    Object.assign(process, { [runtimeKey]: () => runtime });
    this.subject = new Subject(instrumentedTexts);
  }

  async runInputs(inputs: Input[]): Promise<ProbedRun[]> {
    const sites = inputs.map(() => new Map<number, boolean>());
    const observations = await this.subject.runInputs(inputs, (index) => {
      this.#sites = sites[index] as Map<number, boolean>;
    });
    this.#sites = new Map();
    return inputs.map((input, index) => ({
      input,
      observation: observations[index],
      sites: sites[index] ?? new Map(),
    }));
  }
}
