import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type { TestRunnerAdapter } from '../adapter.js';

const moduleName = 'mutant_pytest';

export const pytestAdapter: TestRunnerAdapter = {
  id: 'pytest',
  isolation: 'none',
  extension: '.py',
  matchCommand({ program, args }) {
    const isPytest = /^((uv|poetry|pdm|pipenv) run (-\S+ )*)?(python[\d.]* (-\S+ )*-m )?py\.?test( |$)/.test(
      [program, ...args].join(' '),
    );
    return isPytest ? { script: 'pytest' } : undefined;
  },
  unsupportedFlagPattern: /^--(lf|last-failed|ff|failed-first|sw|stepwise|nf|new-first|testmon|forked|pdb)$/,
  addHooks(environment, directory) {
    // A copy, because Python writes bytecode beside a module.
    const source = path.dirname(createRequire(import.meta.url).resolve('#pytest-plugin'));
    fs.cpSync(source, path.join(directory, moduleName), { recursive: true });
    return {
      ...environment,
      PYTHONPATH: [environment.PYTHONPATH, directory].filter(Boolean).join(path.delimiter),
      PYTEST_PLUGINS: [moduleName, environment.PYTEST_PLUGINS].filter(Boolean).join(','),
    };
  },
};
