import { deserialize, serialize } from 'node:v8';
import type { Agent } from '../hooks/agent.js';
import { wrapMethod } from '../hooks/intercept.js';

/** A birpc request (`q`) or response (`s`). A request without an id expects no response. */
interface RpcMessage {
  t?: 'q' | 's';
  i?: string;
  m?: string;
}

/** Requests that leave the host's view of the test run unchanged. */
const queryPattern = /^(fetch|resolve|transform|prefetch)/;
const notificationPattern =
  /^(on(TaskUpdate|Collected|Queued|UserConsoleLog|AfterSuiteRun|Cancel)|snapshotSaved|sendLog|ensureModuleGraphEntry)$/;
const { nextTick } = process;

/** Vitest 3 serializes each message itself, and its channel turns the buffer into JSON. */
const isEncoded = (message: unknown): boolean =>
  Buffer.isBuffer(message) || (message as { type?: string })?.type === 'Buffer';
const decodeMessage = (message: unknown): RpcMessage =>
  Object(isEncoded(message) ? deserialize(Buffer.from(message as Buffer)) : message);

/**
 * Lets a forked child use its parent's channel to the host. The parent forks only when nothing is in transit, and is
 * blocked while the child runs. The child may fetch modules, but its results must not reach the host.
 */
export function interceptWorkerRpc(agent: Agent): void {
  const { checkpoints } = agent;
  const inTransit = new Set<unknown>();
  let drained: PromiseWithResolvers<void> | undefined;
  const completeTransfer = (key: unknown): void => {
    inTransit.delete(key);
    if (inTransit.size === 0) drained?.resolve();
  };

  wrapMethod(process, 'send', (callOriginal, args) => {
    const [message] = args;
    const { t: type, i: id, m: method = '' } = decodeMessage(message);
    if (checkpoints.child && !queryPattern.test(method)) {
      if (!notificationPattern.test(method))
        checkpoints.child.abort(`it called \`${method}\` in Vitest's main process`);
      const response = { t: 's', i: id };
      if (id) nextTick(() => process.emit('message', isEncoded(message) ? serialize(response) : response, undefined));
      return true;
    }
    if (type === 'q' && id) inTransit.add(id);
    else if (args.length === 1) {
      inTransit.add(args);
      args.push((error: unknown) => (error ? process.exit(1) : completeTransfer(args)));
    }
    return callOriginal();
  });
  wrapMethod(process, 'emit', (callOriginal, [name, message]) => {
    const result = callOriginal();
    const { t: type, i: id } = name === 'message' ? decodeMessage(message) : ({} as RpcMessage);
    if (type === 's') completeTransfer(id);
    return result;
  });
  checkpoints.pendingTransfers = {
    isEmpty: () => inTransit.size === 0,
    waitUntilEmpty() {
      drained = Promise.withResolvers();
      return drained.promise;
    },
  };
}
