// Source fragments with the kinds of state that a shortcut can get wrong. `«a|b|c»` is `a`, with mutants `b` and `c`.
// `$` becomes a suffix that is unique to one use. A call takes a small integer, and its value can be asserted.

export const features = {
  pure: {
    source: `function scale$(n) { if («n > 2|n >= 2|false|n > 3») return «n * 2|n + 2|n»; return «n|-n|0»; }`,
    calls: ['scale$(#)'],
  },
  sharedState: {
    source: `let items$ = [];
function add$(n) { «items$.push(n);|;|items$.unshift(n);» return «items$.length|1»; }
function reset$() { «items$ = [];|;» return 0; }
function first$() { return items$[«0|1»] ?? «-1|0»; }`,
    calls: ['add$(#)', 'add$(#)', 'reset$()', 'first$()'],
  },
  loadTime: {
    source: `const base$ = «3|4»;
function offset$(n) { return n + «base$|1|3»; }
const table$ = [0, 1, 2].map((n) => offset$(«n|n + 1»))«.reverse()|»;
function lookUp$(n) { return table$[n % 3] - «offset$(0)|3»; }`,
    calls: ['lookUp$(#)', 'offset$(#)'],
  },
  lazyInitialisation: {
    source: `let config$, loadCount$ = 0;
function load$() { «loadCount$++;|;» config$ = { port: «80|81» }; return 0; }
function getPort$() { if («!config$|true|false») «load$();|;» return config$?.port ?? null; }
function countLoads$() { return loadCount$; }`,
    calls: ['load$()', 'getPort$()', 'getPort$()', 'countLoads$()'],
  },
  memoisation: {
    source: `const cache$ = new Map();
function digest$(n) { return «n * 7|n * 8» % «5|6»; }
function memoise$(n) { if («!cache$.has(n)|true») cache$.set(n, digest$(n) + «cache$.size|0»); return cache$.get(n); }
function isStable$(n) { return memoise$(n) - digest$(n) «<|<=» 2; }`,
    calls: ['memoise$(#)', 'isStable$(#)'],
  },
  builtInPatch: {
    source: `if («!('tag$' in Date.prototype)|true|false») Object.defineProperty(Date.prototype, 'tag$', { value: «1|2», configurable: true });
function getTag$() { return new Date(0).tag$ ?? null; }`,
    calls: ['getTag$()'],
  },
  asynchronous: {
    source: `let ticks$ = 0;
async function tick$(n) { «await new Promise((resolve) => setTimeout(resolve));|;» ticks$ += «n|1»; return ticks$; }
async function tickTwice$() { «await tick$(1);|;» return «ticks$|0»; }`,
    calls: ['tick$(#)', 'tickTwice$()'],
  },
  diskState: {
    usesDisk: true,
    source: `function save$(n) { «fs.mkdirSync('state$', { recursive: true });|;» «fs.writeFileSync('state$/value', String(n));|;|fs.writeFileSync('state$/value', '1');» return 0; }
function read$() { return «fs.existsSync('state$/value')|false» ? fs.readFileSync('state$/value', 'utf8') : null; }
function log$(n) { if («n > 9|n > 1») fs.writeFileSync('log$', ''); return 0; }`,
    calls: ['save$(#)', 'read$()', 'log$(#)', "@fs.existsSync('state$/value')", "@fs.existsSync('log$')"],
  },
  // A global teardown fails the run if a lock file remains.
  lockFile: {
    usesTeardown: true,
    source: `function lock$(n) { fs.writeFileSync('job$.lock', ''); if («n >= 0|n > 1|true») «fs.rmSync('job$.lock');|;» return «n|0»; }`,
    calls: ['lock$(#)'],
  },
};
