// Runs in place of the `vitest` command, with the same arguments, through the project's own vitest/node.
import net from 'node:net';
import path from 'node:path';
import { createInterface } from 'node:readline';
import type * as VitestApi from 'vitest/node';
import { getAgent } from '../hooks/get-agent.js';
import type { SessionCommand, SessionMessage } from '../hooks/protocol.js';
import { createPlugin } from './plugin.js';

const agent = getAgent();

/** Does what the command does between parsing its arguments and starting Vitest. */
function parseArguments(api: typeof VitestApi): { filters: string[]; options: VitestApi.CliOptions } {
  const { filter: filters, options } = api.parseCLI(['vitest', ...process.argv.slice(2)]);
  const { exclude, ...otherOptions } = options;
  if (filters.some((filter) => filter.includes(':'))) otherOptions.includeTaskLocation ??= true;
  if (typeof options.typecheck?.only === 'boolean') options.typecheck.enabled ??= true;
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' });
  return {
    filters: filters.map((filter) => path.normalize(filter)),
    options: {
      ...otherOptions,
      ...(exclude && { cliExclude: [exclude].flat() }),
      ...(options.dom && { environment: 'happy-dom' }),
      ...(agent.settings.isDirect && { coverage: { enabled: false } }),
      ...(agent.settings.session && { bail: 0, reporters: [{}] }),
      run: true,
      watch: false,
    } as VitestApi.CliOptions,
  };
}

/** Runs each unit that the session asks for in a new worker. This process only compiles; it runs no mutant. */
async function serveSession(vitest: VitestApi.Vitest, filters: string[], socketPath: string): Promise<void> {
  await (vitest.standalone ?? vitest.init).call(vitest);
  const specifications = await vitest.getRelevantTestSpecifications(filters);
  const socket = net.connect(socketPath);
  const sendMessage = (message: SessionMessage): void => void socket.write(`${JSON.stringify(message)}\n`);
  const reportIdle = (): void => sendMessage({ type: 'idle', hasCache: true });
  reportIdle();
  for await (const line of createInterface(socket)) {
    const command = JSON.parse(line) as SessionCommand;
    if (command.type === 'run-unit') {
      const selected = specifications.filter(({ moduleId }) => agent.getRelativePath(moduleId) === command.unit);
      void vitest.runTestSpecifications(selected).finally(reportIdle);
    } else if (command.type === 'invalidate') {
      for (const file of command.files) vitest.invalidateFile(path.join(agent.settings.root, file));
      sendMessage({ type: 'invalidated' });
    } else break;
  }
  socket.destroy();
}

export async function runVitest(api: typeof VitestApi, packageDirectory: string): Promise<void> {
  const { filters, options } = parseArguments(api);
  const { session } = agent.settings;
  const plugins = [createPlugin(agent, packageDirectory)];
  const vitest = session
    ? await api.createVitest('test', options, { plugins })
    : await api.startVitest('test', filters, options, { plugins });
  if (session) await serveSession(vitest, filters, session.socket);
  await vitest.exit();
}
