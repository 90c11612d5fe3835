import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { ExitCode } from '../../src/core/exit-code.js';
import type { Mutant, Plan } from '../../src/core/plan.js';
import type { Results } from '../../src/core/results.js';
import { type Measurement, measureNode } from './measure.js';
import { createTemporaryDirectory } from './scratch.js';

export const cli: string = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** By default `home` is a new directory, so that nothing is kept from an earlier run. */
async function measureCli(
  directory: string,
  args: string[],
  exitCodes: number[],
  home = createTemporaryDirectory(),
): Promise<Measurement> {
  if (!fs.existsSync(cli)) throw new Error('There is no dist/cli.js. Run `npm run build` first.');
  return measureNode([cli, ...args, '--json'], { cwd: directory, env: { MUTANT_HOME: home }, exitCodes });
}

export async function planMutants(directory: string, base = 'main'): Promise<Measurement & { plan: Plan }> {
  const measurement = await measureCli(directory, ['plan', '--base', base], [ExitCode.ok]);
  return { ...measurement, plan: JSON.parse(measurement.stdout) as Plan };
}

export async function runMutants(
  directory: string,
  args: string[],
  home?: string,
): Promise<Measurement & { results: Results }> {
  const measurement = await measureCli(directory, args, [ExitCode.ok, ExitCode.survivors, ExitCode.inconclusive], home);
  return { ...measurement, results: JSON.parse(measurement.stdout) as Results };
}

export function describeEngine(results: Results): string {
  return results.suites.map(({ engine, fallback }) => (fallback ? `${engine} (${fallback})` : engine)).join(', ');
}

export function describeMutant({ id, file, line, find, replace }: Mutant): string {
  const abbreviateCode = (code: string): string => JSON.stringify(code.replace(/\s+/g, ' ').slice(0, 70));
  return `${id} ${file}:${line} ${abbreviateCode(find)} → ${abbreviateCode(replace)}`;
}
