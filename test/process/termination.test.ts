import fs from 'node:fs';
import { expect, test } from 'vitest';
import {
  caught,
  createFeesRepo,
  fees,
  isRunning,
  parseRun,
  startPlan,
  unblockTest,
  waiting,
  waitUntil,
  waitUntilBlocked,
} from '../support/run.js';

test('after SIGKILL, a detached child of a test is killed too', async () => {
  const inside = `const daemon = require('child_process').spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
    fs.writeFileSync(process.env.OUTSIDE + '/pid', String(daemon.pid));
    fs.renameSync(process.env.OUTSIDE + '/pid', process.env.OUTSIDE + '/waiting');
    await new Promise((resolve) => setTimeout(resolve, 600_000));`;
  const repo = createFeesRepo({}, { inside });
  const running = startPlan(repo, [caught]);
  const daemonPid = await waitUntilBlocked(repo);
  running.kill('SIGKILL');
  await waitUntil(() => !isRunning(daemonPid), 'the daemon to be killed');
  expect(isRunning(daemonPid)).toBe(false);
});

test('without /proc, a signal that terminates `ps` does not end the run', async () => {
  const repo = createFeesRepo();
  fs.writeFileSync(`${repo.outside}/darwin.cjs`, "Object.defineProperty(process, 'platform', { value: 'darwin' });");
  const ps = `#!/bin/sh
    if [ -e $OUTSIDE/waiting ] && mkdir $OUTSIDE/signalled 2>/dev/null; then kill -INT $$; fi
    PATH='${process.env.PATH}' exec ps "$@"`;
  fs.writeFileSync(`${repo.outside}/ps`, ps, { mode: 0o755 });
  const env = { PATH: `${repo.outside}:${process.env.PATH}`, NODE_OPTIONS: `--require ${repo.outside}/darwin.cjs` };
  const running = startPlan(repo, [waiting], ['--in-place', '--timeout', '60'], { env });
  await waitUntil(() => fs.existsSync(`${repo.outside}/signalled`), '`ps` to be terminated');
  unblockTest(repo);
  expect(parseRun(await running).statuses).toEqual({ waiting: 'survived' });
  expect(repo.read('fees.js')).toBe(fees);
});
