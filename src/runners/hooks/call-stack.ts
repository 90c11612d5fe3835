const { captureStackTrace } = Error;

/** Lists the files on the call stack, innermost first. `util.getCallSites` omits Node's own module loader. */
function listCallerFiles(): string[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = (_error, frames) => frames.map((frame) => frame.getFileName() ?? '');
  Error.stackTraceLimit = 30;
  const holder: { stack?: unknown } = {};
  captureStackTrace(holder);
  const files = holder.stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return Array.isArray(files) ? files : [];
}

const matchPackages = (...names: string[]): RegExp => new RegExp(`/node_modules/(${names.join('|')})/`);

/** `rimraf` continues an `fs.rm` call, which was traced with its own caller. */
const nodeLoaderPattern =
  /^node:(internal\/(modules|source_map|assert|test_runner\/runner|util\/inspect|fs\/rimraf)|assert)/;
/** These act for their caller. */
const intermediaryPattern = matchPackages('graceful-fs', 'esbuild', 'write-file-atomic', 'signal-exit', 'cross-spawn');
/** These read source files only to run them or to print a stack trace, and write only their own caches. */
const loaderPattern = matchPackages(
  'jest-(runner|runtime|resolve|haste-map|message-util|worker|config|util|cli)',
  '@jest/(transform|core|test-sequencer|reporters|fs)',
  '(babel|ts)-jest',
  '@babel/register',
  '(@cspotcode/)?source-map-support',
  'tsx|ts-node|pirates|vitest|vite-node|tinypool|ava|mocha/bin|detect-libc',
);
/** A test can use these as libraries, so they are loaders only outside a test file. */
const bundlerPattern = matchPackages(
  'vite',
  'rolldown-vite',
  'rolldown',
  'rollup',
  '@vitejs/plugin-vue',
  '@sveltejs/vite-plugin-svelte',
);

/** Returns true if the intercepted call comes directly from a module loader or a runner. Any other caller is a test. */
export function isCalledByRunner(isInTestFile: boolean, otherRunnerPattern?: RegExp): boolean {
  for (const file of listCallerFiles()) {
    if (nodeLoaderPattern.test(file) || otherRunnerPattern?.test(file)) return true;
    const isTransparent = !file || file.startsWith('node:') || file.startsWith(__dirname) || file.endsWith('/.pnp.cjs');
    if (isTransparent || intermediaryPattern.test(file)) continue;
    return loaderPattern.test(file) || (!isInTestFile && bundlerPattern.test(file));
  }
  return false;
}
