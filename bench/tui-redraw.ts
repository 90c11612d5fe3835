// Time from a key press to the redrawn frame being written, with 5,000 proposals. Run: npx jiti bench/tui-redraw.ts
import { mkdirSync } from 'node:fs';
import { PassThrough, Writable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import type { ReadStream, WriteStream } from 'node:tty';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { findSyntaxError } from '../src/api/language-services.js';
import type { Proposal } from '../src/core/proposal.js';
import { createPlan } from '../src/plan/from-proposals.js';
import type { Services, SessionInput } from '../src/tui/index.js';

const fileCount = 100;
const guardsPerFile = 50;
const targetMs = 50;
const idleMs = 10;
const frameTimeoutMs = 10_000;
/** Ink ends each frame with this sequence, which ends a synchronized update. */
const endOfFrame = '\u001B[?2026l';
const keysByScenario: Record<string, string[]> = {
  move: Array(100).fill('j'),
  page: Array(50).fill('\u001B[6~'),
  toggle: Array(50).fill(' '),
  'toggle all': Array(20).fill('a'),
  undo: Array(20).fill('u'),
  search: [...'/value42 src\r'],
  edit: [...'e + other(value, 1)'],
};

function createSessionInput(): SessionInput {
  const texts = new Map<string, string>();
  const proposals: Proposal[] = [];
  for (let fileIndex = 0; fileIndex < fileCount; fileIndex++) {
    const file = `src/module-${fileIndex}.ts`;
    let text = '';
    for (let guardIndex = 0; guardIndex < guardsPerFile; guardIndex++) {
      const guard = `value${guardIndex} > limit`;
      text += `export function check${guardIndex}(value${guardIndex}: number, limit: number): number {\n  if (`;
      const edit = { start: text.length, end: text.length + guard.length, text: 'false' };
      proposals.push({ file, operator: 'invert-guard', claim: `the guard ${guard} can fire`, rank: 50, edits: [edit] });
      text += `${guard}) throw new RangeError('over the limit');\n  return value${guardIndex};\n}\n\n`;
    }
    texts.set(file, text);
  }
  return {
    settings: {
      baseRef: 'main',
      testCommand: 'npm test',
      knownGapsFile: '.mutant-gaps.json',
      diffNotes: [],
      excludedIds: new Set(),
      findSyntaxError,
    },
    mutants: createPlan(proposals, texts).mutants,
    sources: new Map([...texts].map(([file, text]) => [file, { text }])),
    planFile: undefined,
  };
}

/** Bundles the TUI as the build does, so that the measurement excludes the overhead of a transpiling loader. */
async function importBundledTui(): Promise<typeof import('../src/tui/index.js')> {
  const resolveFromRoot = (file: string): string => fileURLToPath(new URL(`../${file}`, import.meta.url));
  const outdir = resolveFromRoot('node_modules/.cache/tui-redraw');
  mkdirSync(outdir, { recursive: true });
  const entryPoints = [resolveFromRoot('src/tui/index.ts')];
  await build({
    entryPoints,
    outdir,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    outExtension: { '.js': '.mjs' },
  });
  return import(`${outdir}/index.mjs`);
}

process.env.FORCE_COLOR = '1';
const { runSession } = await (await importBundledTui()).loadTui();
const sessionInput = createSessionInput();
let maxMs = 0;

for (const [columns, rows] of [
  [80, 24],
  [200, 50],
]) {
  let lastFrameTime = 0;
  const stdin = Object.assign(new PassThrough(), { isTTY: true, setRawMode: () => stdin });
  const write = (chunk: Buffer, _: string, callback: () => void): void => {
    if (chunk.includes(endOfFrame)) lastFrameTime = performance.now();
    callback();
  };
  const stdout = Object.assign(new Writable({ write }), { isTTY: true, columns, rows });
  const abortController = new AbortController();
  const sessionStartTime = performance.now();
  const session = runSession(sessionInput, {} as Services, {
    stdin: stdin as unknown as ReadStream,
    stdout: stdout as WriteStream,
    hasColor: true,
    signal: abortController.signal,
  });
  // A key can cause a second frame, after Ink has measured a pane, so wait until no more frames follow.
  const waitForLastFrame = async (startTime: number): Promise<void> => {
    do {
      if (performance.now() - startTime > frameTimeoutMs) throw new Error(`No frame within ${frameTimeoutMs} ms.`);
      await setTimeout(idleMs);
    } while (lastFrameTime < startTime || performance.now() - lastFrameTime < idleMs);
  };
  await waitForLastFrame(sessionStartTime);

  process.stdout.write(
    `\n${columns}×${rows}, ${sessionInput.mutants.length} proposals: milliseconds from key press to frame\n`,
  );
  for (const [name, keySequence] of Object.entries(keysByScenario)) {
    const durations: number[] = [];
    for (const key of keySequence) {
      const startTime = performance.now();
      stdin.write(key);
      await waitForLastFrame(startTime);
      durations.push(lastFrameTime - startTime);
    }
    durations.sort((a, b) => a - b);
    const [computeMedian, p95, slowest] = [0.5, 0.95, 1].map(
      (quantile) => durations[Math.ceil(quantile * durations.length) - 1] ?? 0,
    ) as [number, number, number];
    maxMs = Math.max(maxMs, slowest);
    process.stdout.write(
      `  ${name.padEnd(11)} computeMedian ${computeMedian.toFixed(1)}  p95 ${p95.toFixed(1)}  max ${slowest.toFixed(1)}\n`,
    );
  }
  abortController.abort('SIGINT');
  await session;
}
process.stdout.write(`\nSlowest key press: ${maxMs.toFixed(1)} ms (target: under ${targetMs} ms).\n`);
