import path from 'node:path';
import { CallRecorder, type Seed } from './call-recorder.js';
import { ModuleRegistry } from './module-registry.js';
import type { SearchRequest } from './protocol.js';
import { TestDriver } from './test-driver.js';
import type { Reference } from './values.js';

const testCodePattern = /(^|\/)_*(tests?|specs?|mocks?|fixtures?)_*\/|[._-](test|spec)\.\w+$|(^|\/)test\.\w+$/;

/** Returns the calls that the tests make into the project, and the other calls of each mutated file's exports. */
export async function recordSeeds(
  { root, testFiles, declaredCalls, targets }: SearchRequest,
  deadline: number,
): Promise<Seed[]> {
  const driver = new TestDriver();
  const recorder = new CallRecorder(() => driver.testName);
  const mutatedFiles = new Set(targets.flatMap(({ texts }) => Object.keys(texts)));
  const isTestCode = (file: string): boolean =>
    !mutatedFiles.has(file) && testCodePattern.test(path.relative(root, file));
  const registry = new ModuleRegistry({
    texts: {},
    onStubUse() {},
    interceptImport({ importer, specifier, file }, load) {
      const isFromTest = isTestCode(importer);
      if (!file) return (isFromTest && driver.findLibrary(specifier)) || load();
      const isBoundary = isFromTest ? !isTestCode(file) : mutatedFiles.has(file) && !mutatedFiles.has(importer);
      return isBoundary ? recorder.wrapModule(load(), file, importer, specifier, isFromTest) : load();
    },
  });
  for (const file of testFiles) {
    if (Date.now() < deadline)
      await driver.runFile(path.relative(root, file), () => registry.loadModule(file), deadline);
  }
  const declaredSeeds = Object.entries(declaredCalls).flatMap(([file, calls]) =>
    calls.map(({ exportName, args, isAsync }): Seed => {
      const callee: Reference = { kind: 'reference', source: { name: exportName, file, exportName }, path: [] };
      return { input: [{ id: 0, callee, args, isNew: false, isAwaited: isAsync }] };
    }),
  );
  return [...recorder.seeds, ...declaredSeeds];
}
