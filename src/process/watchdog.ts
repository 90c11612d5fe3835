import { createRequire } from 'node:module';
import { execa } from 'execa';

/**
 * Starts a shell that kills every process marked with `runId` if this process dies, even by SIGKILL.
 * Only this process holds the shell's standard input, so `read` returns when it dies.
 */
export function startWatchdog(runId: string): Disposable {
  const script = createRequire(import.meta.url).resolve('#watchdog');
  const watchdog = execa('/bin/sh', ['-c', 'read _; exec "$@"', 'sh', process.execPath, script, runId], {
    cwd: '/',
    env: { NODE_OPTIONS: '' },
    detached: true,
    reject: false,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  return { [Symbol.dispose]: () => void watchdog.kill('SIGKILL') };
}
