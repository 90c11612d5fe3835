const isWatchFlag = (argument: string): boolean => /^(-w|--watch(-?[aA]ll)?(=true)?)$/.test(argument);

/** By the path of a runner's script, the arguments with which it runs its tests once and exits. */
const argumentRewriters: [script: RegExp, rewrite: (args: string[]) => string[]][] = [
  [/\/vitest\/vitest\.mjs$/, (args) => [...args.map((argument) => argument.replace(/^(watch|dev)$/, 'run')), '--run']],
  [/\/(react-scripts|react-app-rewired|craco)\/(dist\/)?scripts\/test\.js$/, (args) => [...args, '--watchAll=false']],
  [/\/@angular\/cli\/bin\/ng(\.js)?$/, (args) => (args[0] === 'test' ? [...args, '--watch=false'] : args)],
];

/** Changes `process.argv` so that a runner that watches by default, or by a flag of the test script, exits. */
export function disableWatchMode(script: string): void {
  const args = process.argv.slice(2);
  if (/\/(jest(-cli)?\/bin\/jest\.js|mocha\/bin\/_?mocha(\.js)?|ava\/entrypoints\/cli\.m?js)$/.test(script)) {
    // For Jest, -w is the number of workers.
    const isKept = (argument: string, index: number): boolean =>
      !isWatchFlag(argument) || args[index + 1] === 'false' || (argument === '-w' && script.endsWith('jest.js'));
    process.argv.splice(2, Infinity, ...args.filter(isKept));
  }
  const rewrite = argumentRewriters.find(([pattern]) => pattern.test(script))?.[1];
  const isSingleRun = args.some((argument) => /^(--run|--no-watch|--watch(All)?=false)$/.test(argument));
  const isOtherCommand = /^(run|related|bench|list|init)$/.test(args[0] ?? '') && !args.some(isWatchFlag);
  if (rewrite && !isSingleRun && !isOtherCommand)
    process.argv.splice(2, Infinity, ...rewrite(args.filter((argument) => !isWatchFlag(argument))));
}
