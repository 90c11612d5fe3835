// A project with the kinds of state that a shortcut can get wrong. Each mutant has the plain engine's verdict.

const source = `const LIMIT = 20;
const cache = new Map();
let items = [];

function limit() { return LIMIT; }
function add(a, b) { return a + b; }
function clamp(n) { if (n < 0) return 0; return n; }
function tidy(text) { return normalise(text); }
function normalise(text) { return text.trim(); }
function label(n) { return 'item ' + n; }
function unused(n) { return n * 3; }
function slug(text) { return text + '-a'; }
function memoised(text) { if (!cache.has(text)) cache.set(text, slug(text)); return cache.get(text); }
function atLoad(n) { return n + 10; }
function inBeforeAll(n) { return n + 20; }
function seenInBeforeAll(n) { return n + 30; }
function token(n) { return n + 40; }
function reset() { items = []; }
function push(item) { items.push(item); return items.length; }
function twin(n) { return n + 50; }
function later(done) { setTimeout(done, 1000); }
function greet(name) { return 'hello ' + name; }
function quit(code) { if (code > 5) process.exit(3); return code; }
function background(fail) { if (fail === 1) Promise.reject(new Error('lost')); }
function flush(shouldWrite) { if (shouldWrite === 1) process.getBuiltinModule('fs').writeFileSync('flushed', ''); }
function together(n) { return n + 60; }
function price(rate) { return rate() * 2; }
const counted = (object) => (object.flag ? 1 : 1);
`;
const names = [...source.matchAll(/^(?:function|const) ([a-z]\w+)(?=\(| = \()/gm)].map(([, name]) => name);

const createMutant = (id, status, find, replace, more = {}) => ({ id, status, file: 'lib', find, replace, ...more });

const hazards = [
  createMutant('plain', 'caught', 'a + b', 'a - b', { isForked: true, caughtBy: 'adds' }),
  createMutant('loadTime', 'caught', 'LIMIT = 20', 'LIMIT = 21', { isForked: true }),
  createMutant('notReached', 'survived', 'n * 3', 'n * 4', { reason: 'not-reached' }),
  createMutant('guardNeverFires', 'survived', 'n < 0', 'false', { reason: 'no-effect' }),
  createMutant('helperChangesNothing', 'survived', 'return normalise(text)', 'return String(text)', {
    reason: 'no-effect',
  }),
  createMutant('unnoticed', 'survived', "'item '", "'thing '", { reason: 'unnoticed' }),
  createMutant('memoised', 'survived', "'-a'", "'-b'"),
  createMutant('comparedWithLoadTime', 'survived', 'n + 10', 'n + 11'),
  createMutant('comparedWithBeforeAll', 'survived', 'n + 20', 'n + 21'),
  createMutant('onlyInBeforeAll', 'caught', 'n + 30', 'n + 31'),
  createMutant('orderDependent', 'survived', 'n + 40', 'n + 41'),
  createMutant('failsOnlyOnSecondRun', 'survived', '{ items = []; }', '{ }'),
  createMutant('duplicateNames', 'caught', 'n + 50', 'n + 51', { isForked: true }),
  createMutant('fakeTimers', 'caught', 'done, 1000', 'done, 2000', { requires: 'timers' }),
  createMutant('snapshot', 'caught', "'hello '", "'hi '", { requires: 'snapshot', isForked: true }),
  createMutant('exits', 'caught', 'code > 5', 'code > 0'),
  createMutant('rejects', 'caught', 'fail === 1', 'fail === 0'),
  createMutant('getterSkipped', 'caught', 'object.flag ? 1 : 1', 'true ? 1 : 1'),
  createMutant('concurrent', 'caught', 'n + 60', 'n + 61', { isOpaque: true }),
  createMutant('mockedAway', 'survived', '7', '8', { file: 'rate', requires: 'mock' }),
  createMutant('writesOnlyWhenMutated', 'survived', 'shouldWrite === 1', 'shouldWrite === 0'),
  createMutant('inChild', 'caught', "'ready'", "'steady'", { file: 'cli', isOpaque: true }),
  createMutant('sourceText', 'caught', "'strict'", "'loose'", { file: 'policy', isOpaque: true }),
  createMutant('textInChild', 'caught', "'signed'", "'forged'", { file: 'seal', isOpaque: true }),
];

/** `dialect` says how one runner spells things. It has `timers`, `snapshot` and `mock` only if the runner does. */
export function createHazardProject(dialect, hasOpaqueTests) {
  const { esm, extension = 'js', header, timers, snapshot, mock, concurrent = 'it' } = dialect;
  const addExports = (code, list) => `${code}\n${esm ? `export { ${list} };` : `module.exports = { ${list} };`}\n`;
  const load = (binding, from) =>
    esm ? `import ${binding} from '${from}';` : `const ${binding} = require('${from}');`;
  const top = [header, load('assert', 'node:assert'), load(`{ ${names} }`, `../lib.${extension}`)].join('\n');
  return {
    [`lib.${extension}`]: addExports(source, names),
    [`rate.${extension}`]: addExports('function rate() { return 7; }', 'rate'),
    [`policy.${extension}`]: addExports("function policy() { return 'strict'; }", 'policy'),
    [`seal.${extension}`]: addExports("function seal() { return 'signed'; }", 'seal'),
    'cli.cjs': "function state() { return 'ready'; }\nconsole.log(state());\n",
    [`test/main.test.${extension}`]: `${top}
${load('{ rate }', `../rate.${extension}`).replace(/^/, mock ? `${mock}\n` : '')}
${load('{ seal }', `../seal.${extension}`)}
const loaded = atLoad(typeof seal === 'function' ? 1 : 0);
let saved;
it('adds', () => { assert.equal(add(2, 3), 5); assert.equal(limit(), 20); });
it('passes values through', () => { assert.equal(clamp(4), 4); assert.equal(tidy('x'), 'x'); assert.ok(label(1)); });
it('memoises', () => { assert.equal(memoised('x'), slug('x')); });
it('is stable since loading', () => { assert.equal(atLoad(1), loaded); });
it('saves', () => { saved = token(1); });
it('compares', () => { assert.equal(token(1), saved); });
it('starts empty', () => { reset(); assert.equal(push('a'), 1); });
it('twin', () => { twin(1); });
it('twin', () => { assert.equal(twin(1), 51); });
it('flushes', () => { assert.ok(!process.getBuiltinModule('fs').existsSync('flushed')); flush(0); });
it('stays', () => { assert.equal(quit(1), 1); });
it('rejects nothing', async () => { background(0); await new Promise((resolve) => setTimeout(resolve, 5)); });
it('reads once', () => { let reads = 0; counted({ get flag() { reads++; return true; } }); assert.equal(reads, 1); });
it('prices', () => { assert.equal(price(rate), ${mock ? 2 : 14}); });
${timers ? `it('waits', () => { let done = false; ${timers.start}; later(() => { done = true; }); ${timers.tick}(1000); ${timers.stop}; assert.ok(done); });` : ''}
${snapshot ? `it('greets', () => { expect(greet('you')).toMatchSnapshot(); });` : ''}
describe('with set-up', () => {
  let early, seen;
  beforeAll(() => { early = inBeforeAll(1); seen = seenInBeforeAll(1); });
  it('is stable since beforeAll', () => { assert.equal(inBeforeAll(1), early); assert.equal(seen, 31); });
});
`,
    ...(snapshot && {
      [`test/__snapshots__/main.test.${extension}.snap`]: `${snapshot}\n\nexports[\`greets 1\`] = \`"hello you"\`;\n`,
    }),
    [hasOpaqueTests ? `test/outside.test.${extension}` : 'unused.txt']: `${top}
${load('{ execFileSync }', 'node:child_process')}
${load('{ readFileSync }', 'node:fs')}
${concurrent}('runs together', async () => { assert.equal(together(1), 61); });
${concurrent}('spawns', async () => { assert.match(execFileSync(process.execPath, ['cli.cjs'], { encoding: 'utf8' }), /ready/); });
it('searches the source', () => { execFileSync('grep', ['-q', 'signed', 'seal.${extension}']); });
it('reads the source', () => { assert.match(readFileSync('policy.${extension}', 'utf8'), /return.*'strict'/); });
`,
  };
}

export function listHazards(dialect) {
  return hazards
    .filter(({ requires }) => !requires || dialect[requires])
    .map((hazard) => ({
      ...hazard,
      file: hazard.file === 'cli' ? 'cli.cjs' : `${hazard.file}.${dialect.extension ?? 'js'}`,
    }));
}
