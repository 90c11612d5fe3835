import path from 'node:path';
import { listAncestors } from '../../../core/paths.js';
import { type ProjectReader, tryRead } from '../../../syntax/language.js';

const typeCheckerPattern =
  /\b(tsc|tsgo|vue-tsc|ts-jest|ts-node(?!.*(transpile-only|--swc| -T))|jest-preset-angular|ng test|deno test(?!.*--no-check))\b|--typecheck/;
const runnerConfigNames = ['js', 'cjs', 'mjs', 'ts', 'json'].flatMap((extension) => [
  `jest.config.${extension}`,
  `.mocharc.${extension}`,
]);

/** Returns the settings and commands with which the tests of the package in `directory` run. */
function readTestSettings(project: ProjectReader, directory: string): string {
  const readText = (name: string): string => tryRead(() => project.readFile(path.join(directory, name))) ?? '';
  const manifest = readText('package.json');
  const getScripts = (namePattern: string): string =>
    [...manifest.matchAll(new RegExp(`"(?:${namePattern})"\\s*:\\s*"(.*?)(?<!\\\\)"`, 'g'))]
      .map(([, script]) => script)
      .join('\n');
  const { test, check, suites = [] } = project.config;
  const commands = [
    test,
    check,
    ...suites.flatMap((suite) => [suite.test, suite.check]),
    getScripts('test|pretest'),
  ].join('\n');
  const calledNames = [...commands.matchAll(/\b(?:run|pnpm|yarn) ([\w:-]+)/g)].map(([, name]) => name);
  // The tests of a workspace's dependents need its build.
  const buildsForOthers = directory !== '.' && /"(main|import|default)"\s*:\s*"(\.\/)?dist\//.test(manifest);
  const scripts = getScripts([...calledNames, ...(buildsForOthers ? ['build'] : []), '(?!)'].join('|'));
  const runnerSettings = [
    /"(jest|mocha)"\s*:\s*\{[\s\S]*/.exec(manifest.replace(/"\w*[dD]ependencies"\s*:\s*\{[^}]*\}/g, ''))?.[0],
    ...runnerConfigNames.map(readText),
  ];
  const isTranspileOnly = /isolatedModules"?\s*:\s*true|diagnostics"?\s*:\s*false/.test(
    [...runnerSettings, readText('tsconfig.json')].join(),
  );
  return [
    commands,
    scripts,
    isTranspileOnly ? '' : runnerSettings.join('\n'),
    readText('deno.json') && 'deno test',
  ].join('\n');
}

/**
 * Removing a guard or a conversion is a type error that says nothing about the tests, so where the suite checks types,
 * a mutant turns the check off for its file.
 */
export function createTypeCheckCommenter(project: ProjectReader): (file: string) => string | undefined {
  const settingsByDirectory = new Map<string, string>();
  return (file) => {
    if (!/\.[cm]?tsx?$/.test(file)) return undefined;
    const settings = listAncestors(path.dirname(file), '.')
      .map((directory) =>
        settingsByDirectory.getOrInsertComputed(directory, () => readTestSettings(project, directory)),
      )
      .join('\n');
    if (!typeCheckerPattern.test(settings)) return undefined;
    return /\b(eslint|xo)\b/.test(settings) ? '/* eslint-disable */ // @ts-nocheck' : '// @ts-nocheck';
  };
}
