import { execa } from 'execa';
import { expect, test } from 'vitest';

test.skipIf(process.platform !== 'linux')(
  'a forked child has a MADV_DONTFORK page that lies above a mapping of the kernel',
  async () => {
    const script = `
      import fs from 'node:fs';
      import { SystemCalls } from ${JSON.stringify(new URL('../../src/runners/hooks/system-calls.ts', import.meta.url))};
      const system = new SystemCalls();
      const { mmap, madvise } = process.getBuiltinModule('node:ffi').dlopen(null, {
        mmap: { arguments: ['uint64', 'uint64', 'int32', 'int32', 'int32', 'int64'], return: 'uint64' },
        madvise: { arguments: ['uint64', 'uint64', 'int32'], return: 'int32' },
      }).functions;
      const readMappings = () => fs.readFileSync('/proc/self/maps', 'latin1');
      const vdsoStart = BigInt('0x' + /^(\\w+)-.*vdso/m.exec(readMappings())[1]);
      const [PROT_READ, MAP_PRIVATE_ANONYMOUS, MADV_DONTFORK] = [1, 0x22, 10];
      const address = mmap(vdsoStart + (16n << 20n), 4096n, PROT_READ, MAP_PRIVATE_ANONYMOUS, -1, 0n);
      madvise(address, 4096n, MADV_DONTFORK);
      const pid = system.forkProcess();
      if (pid === 0) system.exitImmediately(readMappings().includes(address.toString(16) + '-') ? 0 : 1);
      console.log(system.waitForExit(pid));`;
    expect((await execa(process.execPath, ['--input-type=module', '-e', script])).stdout).toBe('0');
  },
);
