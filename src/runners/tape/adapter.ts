import path from 'node:path';
import picomatch from 'picomatch';
import { matchInstalledProgram, type TestRunnerAdapter } from '../adapter.js';

export const tapeAdapter: TestRunnerAdapter = {
  id: 'tape',
  isolation: 'none',
  matchCommand: (command) => matchInstalledProgram(command, ['tape'], /\/tape\/bin\/tape$/),
  getArguments({ execArgv, args: [script = '', ...args], cwd }, { root, testFiles }) {
    const selectedFiles = testFiles?.map((file) => path.relative(cwd, path.join(root, file)));
    const expandPattern = (pattern: string, index: number): string[] => {
      const isFlagOrValue = pattern.startsWith('-') || /^-(?!-strict$)[^=]*$/.test(args[index - 1] ?? '');
      if (!selectedFiles || isFlagOrValue) return [pattern];
      const isMatch = picomatch(pattern);
      return selectedFiles.filter((file) => file === path.normalize(pattern) || isMatch(file));
    };
    return [...execArgv, script, ...args.flatMap(expandPattern)];
  },
};
