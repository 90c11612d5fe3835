export function computeSum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function computeMedian(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return computeSum([Math.floor(middle), Math.ceil(middle)].map((index) => sorted[index] ?? Number.NaN)) / 2;
}

export function computeGeometricMean(values: number[]): number {
  return Math.exp(computeSum(values.map(Math.log)) / values.length);
}

export function formatPercent(part: number, whole: number): string {
  return whole === 0 ? '0 of 0' : `${part} of ${whole} (${((100 * part) / whole).toFixed(1)}%)`;
}

/** One after another, so that runs do not compete for the machine. */
export async function repeatSequentially<T>(times: number, run: () => Promise<T>): Promise<T[]> {
  if (!Number.isInteger(times) || times < 1) throw new Error('The number of runs must be a whole number from 1 up.');
  const outcomes: T[] = [];
  while (outcomes.length < times) outcomes.push(await run());
  return outcomes;
}

export function printTable(header: string[], rows: (string | number)[][]): void {
  const formatRow = (cells: (string | number)[]): string =>
    `| ${cells.map((cell) => String(cell).replaceAll('|', '\\|')).join(' | ')} |`;
  console.log(`\n${[header, header.map(() => '---'), ...rows].map(formatRow).join('\n')}`);
}
