import fs from 'node:fs';
import { expect, test } from 'vitest';
import { enableAccessTimes } from '../../src/sandbox/access-times.js';
import { caught, createFeesRepo, runPlan } from '../support/run.js';

test('a test file runs for a mutant only if its child process read the mutated file', async (context) => {
  const repo = createFeesRepo({
    'check.js': "process.exit(require('./fees.js').fee(5) - 5);",
    'rates.js': 'exports.rate = () => 20;\n',
    'fees.test.js': `require('./rates.js');
require('node:test')('child', async () => {
  await require('node:timers/promises').setTimeout(100);
  require('node:child_process').execSync('node check.js');
});
`,
  });
  fs.writeFileSync(`${repo.outside}/probe`, 'text');
  if (!enableAccessTimes(`${repo.outside}/probe`)) context.skip('the file system keeps no access times');
  const unread = { id: 'unread', file: 'rates.js', find: '20', replace: '21' };
  const { byId } = await runPlan(repo, [caught, unread]);
  expect(byId).toMatchObject({ caught: { status: 'caught' }, unread: { status: 'survived', verifiedBy: 'coverage' } });
});
