// The search process. It runs under Node's permission model, with no right but to read the project.
import { readFileSync, writeSync } from 'node:fs';
import type { Seed } from './call-recorder.js';
import { ValuePool } from './dictionary.js';
import { formatInput, listSlots } from './inputs.js';
import { Probe, type ProbedRun } from './probe.js';
import { resultPrefix, type SearchRequest } from './protocol.js';
import { recordSeeds } from './record-seeds.js';
import { type ProbedSeed, TargetSearch } from './target-search.js';
import { emptyFunction, type Input } from './values.js';

const { exit } = process;
const batchSize = 64;

/** The permission model does not cover signals, and the project's code must not end the search. */
function guardProcess(): void {
  const refuseCall = (): never => {
    throw new ReferenceError('The process cannot be signalled or ended during the search.');
  };
  Object.assign(process, { kill: refuseCall, _kill: refuseCall, exit: refuseCall, abort: refuseCall });
  for (const stream of [process.stdout, process.stderr]) stream.write = () => true;
  process.on('uncaughtException', () => {}).on('unhandledRejection', () => {});
}

/** A callback that uses a variable of its test cannot run elsewhere. */
function emptyCallbacks(input: Input): Input {
  const slot = listSlots(input).find(({ value }) => value.kind === 'function' && value !== emptyFunction);
  return slot ? emptyCallbacks(slot.replaceValue(emptyFunction)) : input;
}

async function probeSeeds(seeds: Seed[], probe: Probe, deadline: number): Promise<ProbedSeed[]> {
  const probedSeeds: ProbedSeed[] = [];
  const texts = new Set<string>();
  const isDistinct = ({ input, test }: Seed): boolean => texts.size < texts.add(`${!test} ${formatInput(input)}`).size;
  const isUsable = (run: ProbedRun | undefined): run is ProbedRun => run?.observation?.isAccident === false;
  // A sample from every test file comes first, in case the time runs out.
  const stride = Math.ceil(seeds.length / batchSize);
  for (let offset = 0; offset < stride && Date.now() < deadline; offset++) {
    const batch = seeds.filter((seed, index) => index % stride === offset && isDistinct(seed));
    const runs = await probe.runInputs(batch.map(({ input }) => input));
    const failed = batch.filter((_, index) => !isUsable(runs[index]));
    const retries = await probe.runInputs(failed.map(({ input }) => emptyCallbacks(input)));
    for (const [index, seed] of batch.entries()) {
      const run = [runs[index], retries[failed.indexOf(seed)]].find(isUsable);
      if (run) probedSeeds.push({ ...seed, ...run });
    }
  }
  return probedSeeds;
}

function reportResult(search: TargetSearch): void {
  writeSync(1, `\n${resultPrefix}${JSON.stringify({ index: search.target.index, ...search.getResult() })}\n`);
}

async function searchTargets(request: SearchRequest): Promise<void> {
  const { deadline, maxInputCount } = request;
  const shareTime = (share: number): number => Date.now() + (deadline - Date.now()) * share;
  const probe = new Probe(request.instrumentedTexts);
  const seeds = await probeSeeds(await recordSeeds(request, shareTime(0.3)), probe, shareTime(0.5));
  const pool = new ValuePool(seeds.map(({ input }) => input));
  const searches = request.targets.map((target) => new TargetSearch(target, seeds, probe, pool));
  // In rounds, so that every mutant gets its first inputs before any gets many.
  for (let inputCount = 32; Date.now() < deadline; inputCount = Math.min(inputCount * 2, maxInputCount)) {
    for (const search of searches) {
      if (search.isFinished && inputCount > 32) continue;
      await search.searchUntil(inputCount, deadline, (runs) => {
        for (const other of searches) if (other !== search) other.adoptRuns(runs);
      });
      if (search.inputCount > 0 || search.isFinished) reportResult(search);
    }
    if (inputCount === maxInputCount) return;
  }
}

guardProcess();
await searchTargets(JSON.parse(readFileSync(process.argv[2] as string, 'utf8'))).finally(() => exit(0));
