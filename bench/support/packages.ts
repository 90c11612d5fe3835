export type StrykerRunner = 'vitest' | 'jest' | 'mocha' | 'tap';

/** Two published versions of a package that ships its tests. */
export interface VersionPair {
  name: string;
  package: string;
  from: string;
  to: string;
  test: string;
  runner: StrykerRunner;
  /** The latest StrykerJS that has a plug-in for `runner` and starts on this package. */
  strykerVersion: string;
  /** Globs of the test files. */
  testFiles: string[];
  /** Globs of the code under test. */
  sources: string[];
  /** Globs of the top-level entries to unpack, which leaves out built output. */
  keep: string[];
  devDependencies: Record<string, string>;
  files?: Record<string, unknown>;
}

const zodConfig = `import { defineConfig } from 'vitest/config';

const conditions = ['@zod/source', 'default'];

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions, externalConditions: conditions } },
  test: { include: ['src/**/*.test.ts'], testTimeout: 30_000 },
});
`;

const zod: VersionPair = {
  name: 'zod',
  package: 'zod',
  from: '4.4.2',
  to: '4.4.3',
  test: 'vitest run --maxWorkers=2',
  runner: 'vitest',
  strykerVersion: '10.3.0',
  testFiles: ['src/**/tests/**'],
  sources: ['src/**/*.ts'],
  keep: ['src'],
  devDependencies: {
    vitest: '4.1.9',
    '@seriousme/openapi-schema-validator': '2.9.0',
    '@standard-schema/spec': '1.0.0',
    '@web-std/file': '3.0.3',
    recheck: '4.5.0',
  },
  files: { 'vitest.config.mjs': zodConfig },
};

const findMyWay: VersionPair = {
  name: 'find-my-way',
  package: 'find-my-way',
  from: '9.6.0',
  to: '9.7.0',
  test: 'node --test test/*.test.js test/*/*.test.js',
  runner: 'tap',
  strykerVersion: '10.3.0',
  testFiles: ['test/**/*.test.js'],
  sources: ['index.js', 'lib/**/*.js'],
  keep: ['index.js', 'lib', 'test'],
  devDependencies: { proxyquire: '2.1.3', rfdc: '1.4.1' },
};

const qs: VersionPair = {
  name: 'qs',
  package: 'qs',
  from: '6.14.0',
  to: '6.14.1',
  test: "tape 'test/**/*.js'",
  runner: 'tap',
  strykerVersion: '10.3.0',
  testFiles: ['test/{parse,stringify,utils}.js'],
  sources: ['lib/**/*.js'],
  keep: ['lib', 'test'],
  devDependencies: {
    tape: '5.9.0',
    'es-value-fixtures': '1.7.1',
    'for-each': '0.3.5',
    'has-bigints': '1.1.0',
    'has-override-mistake': '1.0.1',
    'has-property-descriptors': '1.0.2',
    'has-proto': '1.2.0',
    'has-symbols': '1.1.0',
    'iconv-lite': '0.5.2',
    'mock-property': '1.1.0',
    'object-inspect': '1.13.4',
    'safer-buffer': '2.1.2',
  },
};

const commons: VersionPair = {
  name: 'commons',
  package: '@sinonjs/commons',
  from: '1.8.3',
  to: '1.8.6',
  test: "mocha --recursive 'lib/**/*.test.js'",
  runner: 'mocha',
  strykerVersion: '10.1.1',
  testFiles: ['lib/**/*.test.js'],
  sources: ['lib/**/*.js'],
  keep: ['lib'],
  devDependencies: {
    mocha: '10.8.2',
    '@sinonjs/referee-sinon': '10.1.0',
    jsverify: '0.8.4',
    'knuth-shuffle': '1.0.8',
  },
};

const jsxAstUtils: VersionPair = {
  name: 'jsx-ast-utils',
  package: 'jsx-ast-utils',
  from: '3.2.2',
  to: '3.3.5',
  test: 'jest',
  runner: 'jest',
  strykerVersion: '9.6.1',
  testFiles: ['__tests__/**'],
  sources: ['src/**/*.js'],
  keep: ['src', '__tests__', '*.js'],
  devDependencies: {
    jest: '29.7.0',
    'babel-jest': '29.7.0',
    '@babel/core': '7.22.9',
    '@babel/preset-env': '7.22.9',
    '@babel/parser': '7.22.7',
    'flow-parser': '0.126.1',
    'object.entries': '1.1.6',
    'object.fromentries': '2.0.6',
  },
  files: {
    '.babelrc': { presets: ['@babel/preset-env'] },
    'jest.config.json': { testMatch: ['**/__tests__/**/*-test.js'] },
  },
};

export const tunedPairs: VersionPair[] = [zod, findMyWay, qs, commons, jsxAstUtils];

/** Kept apart so that the tool is not fitted to them. */
export const untunedPairs: VersionPair[] = [
  {
    name: 'fastify-cors',
    package: '@fastify/cors',
    from: '11.0.1',
    to: '11.2.0',
    test: 'node --test',
    runner: 'tap',
    strykerVersion: '10.3.0',
    testFiles: ['test/*.test.js'],
    sources: ['index.js', 'vary.js'],
    keep: ['index.js', 'vary.js', 'test'],
    devDependencies: { fastify: '5.6.1', cors: '2.8.5' },
  },
  {
    name: 'fast-uri',
    package: 'fast-uri',
    from: '3.1.0',
    to: '3.1.2',
    test: "tape 'test/**/*.test.js'",
    runner: 'tap',
    strykerVersion: '10.3.0',
    testFiles: ['test/**/*.test.js'],
    sources: ['index.js', 'lib/**/*.js'],
    keep: ['index.js', 'lib', 'test'],
    devDependencies: { tape: '5.9.0', ajv: '8.17.1' },
  },
  { ...jsxAstUtils, name: 'jsx-ast-utils-3.2', from: '3.0.0', to: '3.2.1' },
  { ...zod, name: 'zod-4.3', from: '4.3.5', to: '4.3.6' },
];
