import fs from 'node:fs';
import path from 'node:path';
import { findPortsServedFrom, listTcpSockets } from '../process/socket-table.js';
import type { Trace } from './trace.js';

/** Signs, in the baseline, that the tests run the user's copy of the project instead of the sandbox's. */
export interface VisibilityReport {
  /** The mutated files that the report is about. */
  observedFiles: string[];
  /** Mutated files that the tests read from the user's tree. */
  originalFiles: string[];
  /** The port of a server that the user runs from the project, and that the tests sent a request to. */
  projectServerPort?: number;
  /** The port of a server that was running before the tests, and that may be the project's. */
  unknownServerPort?: number;
}

/** Observes one baseline run. Create it before the run starts. */
export class VisibilityObserver {
  readonly #initialSockets = listTcpSockets();
  readonly #projectPorts: number[];

  /** Python keeps each compiled file in `pythonCacheDirectory`, under the absolute path of its source. */
  constructor(
    private readonly userRoot: string,
    private readonly mutatedFiles: string[],
    private readonly pythonCacheDirectory: string | undefined,
  ) {
    this.#projectPorts = findPortsServedFrom(userRoot, this.#initialSockets);
  }

  get environment(): NodeJS.ProcessEnv {
    const isNeeded = this.pythonCacheDirectory && this.mutatedFiles.some((file) => file.endsWith('.py'));
    return isNeeded ? { PYTHONPYCACHEPREFIX: this.pythonCacheDirectory, PYTHONDONTWRITEBYTECODE: undefined } : {};
  }

  createReport(trace: Trace): VisibilityReport {
    const readByNode = new Set(trace.select('original-read').map(({ file }) => file));
    const ownAddresses = new Set(trace.select('listen').map(({ address }) => address));
    const wasListening = (port: number): boolean =>
      process.platform !== 'linux' ||
      this.#initialSockets.some(({ isListening, localPort }) => isListening && localPort === port);
    const requestedPorts = trace
      .select('http-request')
      .flatMap(({ address }) => (/^\d+$/.test(address) && !ownAddresses.has(address) ? Number(address) : []))
      .filter(wasListening);
    return {
      observedFiles: this.mutatedFiles,
      originalFiles: this.mutatedFiles.filter((file) => readByNode.has(file) || this.#isCompiledByPython(file)),
      projectServerPort: requestedPorts.find((port) => this.#projectPorts.includes(port)),
      unknownServerPort: requestedPorts[0] ?? this.#findNewlyConnectedPort(),
    };
  }

  /** For clients that are not traced. Another program, such as a browser, may have made the connection. */
  #findNewlyConnectedPort(): number | undefined {
    if (this.#projectPorts.length === 0) return undefined;
    const initialPairs = new Set(this.#initialSockets.map(({ localPort, remotePort }) => `${localPort} ${remotePort}`));
    const newSockets = listTcpSockets().filter(
      ({ localPort, remotePort }) => !initialPairs.has(`${localPort} ${remotePort}`),
    );
    return this.#projectPorts.find((port) =>
      newSockets.some(({ localPort, remotePort }) => localPort === port || remotePort === port),
    );
  }

  #isCompiledByPython(file: string): boolean {
    if (!this.pythonCacheDirectory || !file.endsWith('.py')) return false;
    const { dir, name } = path.parse(path.join(this.pythonCacheDirectory, this.userRoot, file));
    return fs.existsSync(dir) && fs.readdirSync(dir).some((entry) => entry.startsWith(`${name}.`));
  }
}
