import type { ReadStream, WriteStream } from 'node:tty';
import { render } from 'ink';
import { App } from './components/app.js';
import { ColorContext } from './components/text.js';
import { Controller, type SessionResult } from './controller.js';
import type { Services } from './services.js';
import type { SessionInput } from './state.js';

export interface SessionOptions {
  stdin: ReadStream;
  stdout: WriteStream;
  hasColor: boolean;
  /** The abort reason is the name of a process signal. */
  signal?: AbortSignal;
}

/** Resolves once no run is active and the terminal is restored. */
export async function runSession(
  input: SessionInput,
  services: Services,
  { stdin, stdout, hasColor, signal }: SessionOptions,
): Promise<SessionResult> {
  if (signal?.aborted) return { signal: signal.reason };
  const controller = new Controller(input, services);
  signal?.addEventListener('abort', () => controller.exit({ signal: signal.reason }), { once: true });
  // These listeners are never removed: after a hangup, every later read and write emits an error too.
  const handleHangup = (): void => controller.exit({ signal: 'SIGHUP' });
  stdin.on('error', handleHangup).on('end', handleHangup);
  stdout.on('error', handleHangup);

  const ink = render(
    <ColorContext value={hasColor}>
      <App controller={controller} />
    </ColorContext>,
    {
      stdin,
      stdout,
      alternateScreen: true,
      incrementalRendering: true,
      // Without this, Ink paints only the last frame when CI is set.
      interactive: true,
      exitOnCtrlC: false,
      // The default of 30 delays a frame by up to 34 ms.
      maxFps: 250,
    },
  );
  const unmounted = ink.waitUntilExit().catch((error: unknown) => controller.exit({ error }));
  const result = await controller.result;
  ink.unmount();
  await unmounted;
  return result;
}
