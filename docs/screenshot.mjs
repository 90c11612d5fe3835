// Draws docs/review.svg from the real command in a pseudo-terminal. Run: npm run build && node docs/screenshot.mjs
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { startInTerminal } from '../test/tui/pseudo-terminal.mjs';

const size = { columns: 100, rows: 26 };
const cellSize = { width: 8.4, height: 19 };
const margin = 16;
const theme = {
  background: '#16181d',
  foreground: '#d8dce4',
  colors: { 1: '#f47c7c', 2: '#7fd08a', 5: '#d79bf0', 6: '#6fcbdc' },
};

const textSource = `export const clean = (text) => text.replace(/[<>]/g, '');
`;
const rowsSource = `import { clean } from './text.js';

export function invoiceRow(item) {
  const label = clean(item.label);
  const buyer = clean(item.buyer);
  const note = clean(item.note);
  return [label, buyer, note, item.price].join(' | ');
}
`;
const feesSource = `import { round } from './money.js';

export function shippingFee(items, freeFrom = 100) {
  const total = items.reduce((sum, item) => sum + item.price, 0);
  return total >= freeFrom ? 0 : round(total / 20);
}
`;
const baseFiles = {
  'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n',
  'src/money.js': 'export const round = (amount, digits = 0) => Number(amount.toFixed(digits));\n',
  'src/text.js': textSource,
  'src/rows.js': rowsSource,
  'src/fees.js': feesSource,
};
const changedFiles = {
  'src/text.js': `${textSource}export const oneLine = (text) => clean(text).replaceAll('\\n', ' ');\n`,
  'src/rows.js': rowsSource.replaceAll('clean', 'oneLine'),
  'src/fees.js': feesSource
    .replace('= 100', '= 75')
    .replace('20)', '20, 2)')
    .replace('  const total', '  if (items.length === 0) return 0;\n$&'),
};

function buildProject(root) {
  const runGit = (...args) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: root });
  const commitFiles = (files) => {
    for (const [file, content] of Object.entries(files)) fs.writeFileSync(path.join(root, file), content);
    runGit('add', '-A');
    runGit('commit', '-q', '--no-gpg-sign', '-m', 'step');
  };
  fs.mkdirSync(path.join(root, 'src'));
  runGit('init', '-q', '-b', 'main');
  commitFiles(baseFiles);
  runGit('checkout', '-q', '-b', 'one-line-rows');
  commitFiles(changedFiles);
}

/** Groups the adjacent cells of `line` that have the same style. */
function groupIntoSpans(line) {
  const spans = [];
  for (let column = 0; column < size.columns; column++) {
    const cell = line.getCell(column);
    const style = {
      color: theme.colors[cell.getFgColor()] ?? theme.foreground,
      bold: !!cell.isBold(),
      dim: !!cell.isDim(),
      inverse: !!cell.isInverse(),
    };
    const character = cell.getChars() || ' ';
    const lastSpan = spans.at(-1);
    if (JSON.stringify(lastSpan?.style) === JSON.stringify(style)) lastSpan.text += character;
    else spans.push({ column, style, text: character });
  }
  return spans;
}

function renderSpan({ column, style, text }, row) {
  const [x, y, width] = [
    margin + column * cellSize.width,
    margin + row * cellSize.height,
    text.length * cellSize.width,
  ].map((n) => +n.toFixed(1));
  const rectangle = style.inverse
    ? `<rect x="${x}" y="${y}" width="${width}" height="${cellSize.height}" fill="${style.color}"/>`
    : '';
  if (!text.trim()) return rectangle;
  const escaped = text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  const attributes = `fill="${style.inverse ? theme.background : style.color}"${style.bold ? ' font-weight="bold"' : ''}${style.dim ? ' opacity=".6"' : ''}`;
  return `${rectangle}<text x="${x}" y="${y + 14}" textLength="${width}" xml:space="preserve" ${attributes}>${escaped}</text>`;
}

function renderSvg({ active }) {
  const [width, height] = [size.columns * cellSize.width + 2 * margin, size.rows * cellSize.height + 2 * margin];
  const lines = Array.from({ length: size.rows }, (_, row) =>
    groupIntoSpans(active.getLine(row))
      .map((span) => renderSpan(span, row))
      .join(''),
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="14">
<title>The review screen of mutant</title>
<rect width="100%" height="100%" rx="8" fill="${theme.background}"/>
${lines.join('\n')}
</svg>
`;
}

const root = fs.mkdtempSync(path.join(os.tmpdir(), 'mutant-screenshot-'));
try {
  buildProject(root);
  const cli = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
  const terminal = startInTerminal(process.execPath, [cli], { cwd: root, env: { PATH: process.env.PATH }, ...size });
  await terminal.sendKeys('', 'accepted');
  await terminal.sendKeys('j', /─ 2\/\d+ ─/);
  fs.writeFileSync(new URL('review.svg', import.meta.url), renderSvg(terminal.emulator.buffer));
  await terminal.sendKeys('q');
  await terminal.waitForExit();
} finally {
  fs.rmSync(root, { recursive: true });
}
