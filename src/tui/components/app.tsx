import { setImmediate } from 'node:timers/promises';
import { useApp, useInput, usePaste, useStdin, useWindowSize } from 'ink';
import { type ReactNode, useEffect, useSyncExternalStore } from 'react';
import type { Controller } from '../controller.js';
import { decodeInput, decodePaste } from '../keys.js';
import { Screen } from './screen.js';

/** Connects Ink's input, window size and terminal suspension to `controller`. */
export function App({ controller }: { controller: Controller }): ReactNode {
  const state = useSyncExternalStore(controller.subscribe, controller.getState);
  const size = useWindowSize();
  const { suspendTerminal } = useApp();
  const { stdin } = useStdin();

  useInput((input, flags) => {
    for (const key of decodeInput(input, flags)) controller.handleKey(key);
  });
  usePaste((text) => controller.handleKey(decodePaste(text)));
  useEffect(() => {
    controller.suspendTerminal = (callback) =>
      suspendTerminal(async () => {
        // Ink only removes its listener, which leaves a read pending that would take the editor's first input.
        // Both the removal and `pause` take effect on the next tick.
        await setImmediate();
        stdin.pause();
        await setImmediate();
        await callback();
      });
  }, [controller, suspendTerminal, stdin]);
  useEffect(() => controller.dispatch({ type: 'resized', size }), [controller, size]);

  // The size is 0 until the effects have run, so the first frame appears only after raw mode is on.
  return state.size.rows > 0 && <Screen state={state} />;
}
