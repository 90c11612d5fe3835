import dgram from 'node:dgram';
import { subscribe } from 'node:diagnostics_channel';
import net from 'node:net';
import type { Agent } from './agent.js';
import { isCalledByRunner } from './call-stack.js';
import { observeCalls } from './intercept.js';
import { resolveAbsolutePath } from './trace-files.js';

interface Endpoint {
  port?: number | string;
  host?: string;
  path?: string;
}

/** Accepts the argument forms of `listen`, `bind` and `connect`. `net.connect` passes its arguments as one array. */
function parseEndpoint(args: unknown[]): Endpoint {
  const [first, second] = Array.isArray(args[0]) ? (args[0] as unknown[]) : args;
  if (typeof first === 'object' && first !== null) return first;
  if (typeof first === 'string' && Number.isNaN(Number(first))) return { path: first };
  return { port: Number(first) || 0, host: typeof second === 'string' ? second : undefined };
}

function formatAddress({ port, host, path: socketPath }: Endpoint): string {
  if (socketPath) return resolveAbsolutePath(socketPath);
  const isLocal = !host || /^(.*\.)?localhost$|^127\.|^0\.0\.0\.0$|^\[?::1?\]?$/.test(host);
  return isLocal ? String(port) : `${host}:${port}`;
}

/** Traces fixed addresses and connections to other processes. A server on an ephemeral port is private to its test. */
export function traceNetwork(agent: Agent): void {
  const ownAddresses = new Set<string>();
  const traceBind = (args: unknown[]): void => {
    const endpoint = parseEndpoint(args);
    if (!(endpoint.path || Number(endpoint.port)) || isCalledByRunner(agent.isInTestFile)) return;
    agent.reportSideEffect({ type: 'bind', address: formatAddress({ ...endpoint, host: undefined }) });
  };
  observeCalls(dgram.Socket.prototype, 'bind', traceBind);
  observeCalls(net.Server.prototype, 'listen', traceBind);
  subscribe('tracing:net.server.listen:asyncEnd', (message) => {
    const bound = (message as { server: net.Server }).server.address();
    const address = typeof bound === 'string' ? resolveAbsolutePath(bound) : String(bound?.port);
    ownAddresses.add(address);
    agent.emitOnce({ type: 'listen', address });
  });
  observeCalls(net.Socket.prototype, 'connect', (args) => {
    const address = formatAddress(parseEndpoint(args));
    if (ownAddresses.has(address) || isCalledByRunner(agent.isInTestFile)) return;
    agent.reportSideEffect({ type: 'connect', address });
  });

  const traceRequest = (origin: string): void => {
    const url = URL.parse(origin);
    if (url)
      agent.emitOnce({ type: 'http-request', address: formatAddress({ host: url.hostname, port: url.port || 80 }) });
  };
  if (!agent.settings.baseline) return;
  subscribe('http.client.request.start', (message) => {
    traceRequest(`http://${(message as { request: { getHeader(name: string): unknown } }).request.getHeader('host')}`);
  });
  subscribe('undici:request:create', (message) =>
    traceRequest(String((message as { request: { origin: unknown } }).request.origin)),
  );
}
