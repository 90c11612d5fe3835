// The C library calls that Node does not expose, through node:ffi. Linux only.
import fs from 'node:fs';

// Captured before a test or the tracer can replace them.
const { openSync, readFileSync, closeSync } = fs;

interface NativeFunctions {
  fork(): number;
  _exit(status: number): void;
  waitpid(pid: number, status: Buffer, options: number): number;
  setpgid(pid: number, group: number): number;
  dup2(descriptor: number, target: number): number;
  madvise(address: bigint, length: bigint, advice: number): number;
  socket(domain: number, type: number, protocol: number): number;
  connect(descriptor: number, address: Buffer, length: number): number;
  uv_loop_fork(loop: bigint): number;
}

interface Ffi {
  dlopen(library: null, signatures: object): { functions: NativeFunctions };
  getCurrentEventLoop(): bigint;
}

const AF_UNIX = 1;
const SOCK_STREAM_CLOEXEC = 0o2000001;
const MADV_DOFORK = 11;
const userAddressSpaceBytes = process.arch === 'x64' ? 0x7ffffffff000n : 0xfffffffff000n;

/** Tests may assert on the warnings of their process, so the one for this experimental module is suppressed. */
function loadFfi(): Ffi {
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule('node:ffi') as unknown as Ffi;
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** Returns the end address of each mapping that belongs to the kernel, such as an io_uring queue. */
function listKernelMappingEnds(): bigint[] {
  const descriptor = openSync('/proc/self/maps', 'r');
  const mappings = readFileSync(descriptor, 'latin1');
  closeSync(descriptor);
  return [...mappings.matchAll(/^\w+-(\w+) .* (?:anon_inode:|\/dev\/|\[v(?:var|dso))/gm)].map(([, end]) =>
    BigInt(`0x${end}`),
  );
}

export class SystemCalls {
  readonly #ffi = loadFfi();
  readonly #native = this.#ffi.dlopen(null, {
    fork: { arguments: [], return: 'int32' },
    _exit: { arguments: ['int32'], return: 'void' },
    waitpid: { arguments: ['int32', 'pointer', 'int32'], return: 'int32' },
    setpgid: { arguments: ['int32', 'int32'], return: 'int32' },
    dup2: { arguments: ['int32', 'int32'], return: 'int32' },
    madvise: { arguments: ['uint64', 'uint64', 'int32'], return: 'int32' },
    socket: { arguments: ['int32', 'int32', 'int32'], return: 'int32' },
    connect: { arguments: ['int32', 'pointer', 'uint32'], return: 'int32' },
    uv_loop_fork: { arguments: ['pointer'], return: 'int32' },
  }).functions;

  /** Returns 0 in the child, which leads a new process group; its pid in the parent; and -1 on failure. */
  forkProcess(): number {
    // V8 marks its memory MADV_DONTFORK. madvise() skips unmapped ranges, but stops at a mapping of the kernel.
    const { madvise, fork } = this.#native;
    for (const start of [...listKernelMappingEnds(), 0n]) madvise(start, userAddressSpaceBytes - start, MADV_DOFORK);
    const pid = fork();
    // Called on both sides, so that the group exists whichever runs first.
    if (pid >= 0) this.#native.setpgid(pid, 0);
    // The child would otherwise share the parent's epoll instance.
    if (pid === 0) this.#native.uv_loop_fork(this.#ffi.getCurrentEventLoop());
    return pid;
  }

  /** Blocks until the child `pid` has exited, and returns its wait status. */
  waitForExit(pid: number): number {
    const status = Buffer.alloc(4);
    this.#native.waitpid(pid, status, 0);
    return status.readInt32LE();
  }

  /** Skips Node's teardown, which joins threads that a forked child does not have. */
  exitImmediately(exitCode: number): never {
    this.#native._exit(exitCode);
    throw new Error('_exit() returned.');
  }

  redirectDescriptor(descriptor: number, target: number): void {
    this.#native.dup2(descriptor, target);
  }

  /** Returns a blocking descriptor, which the event loop does not poll. */
  connectSocket(socketPath: string): number {
    const address = Buffer.alloc(110);
    address.writeUInt16LE(AF_UNIX);
    address.write(socketPath, 2);
    const descriptor = this.#native.socket(AF_UNIX, SOCK_STREAM_CLOEXEC, 0);
    if (this.#native.connect(descriptor, address, address.length) !== 0) {
      throw new Error(`mutant: cannot connect to ${socketPath}.`);
    }
    return descriptor;
  }
}
