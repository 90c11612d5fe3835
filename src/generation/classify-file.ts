import path from 'node:path';
import picomatch from 'picomatch';
import type { Project } from '../core/config.js';
import { type ChangedFile, findFilesWithWords } from '../git/changes.js';
import { type FileKind, findLanguage, type Language, tryRead } from '../syntax/language.js';
import { readSourceText } from './read-source.js';

/** Below a source directory, these names are also the product's own, as in a route or a domain model. */
const outsideSource = '(?<!(^|/)(src|lib|app)/.*)';
const routeFilePattern = /(^|\/)(app|pages|routes)\/(.*\/)?(route|page|layout|\+[\w.@-]+)\.\w+$/;

const supportPatterns = [
  /(^|\/)(_*tests?_*|__fixtures__|__specs?__|_*mocks?_*|__snapshots__|testdata|testing|e2e|cypress|test-d|test-?utils)\//,
  new RegExp(`(^|/)${outsideSource}(specs?|fixtures)/`),
  /[._-](mocks?|fixtures?|stubs?)\.\w+$|(^|\/)(mocks?|test-?[uU]tils|test-?[hH]elpers?)\.\w+$/,
];

const testPatterns = [
  /[._-](tests?|spec|test-d|cy|e2e)\.\w+$/,
  /(^|\/)(tests?\.\w+|test[_-][^/]+|conftest\.py|setupTests\.\w+|(jest|vitest)\.setup\.\w+)$/,
  /[a-z](Tests?\.(java|kt|cs|swift|php|scala)|Spec\.(kt|scala))$/,
];

const excludedPatterns = [
  /\.d\.([^./]+\.)?[cm]?ts$/,
  /(^|\/)(node_modules|vendored|third[_-]party|bower_components|dist|generated|__generated__)\//,
  new RegExp(`(^|/)${outsideSource}(vendor|coverage)/`),
  /^((packages|apps|services)\/[^/]+\/)?(build|out|target|docs?|examples?|demos?|playground|bench|benchmarks?)\//,
  /^scripts\/(build|release|publish)\b/,
  /(^|\/)\.(yarn|next|nuxt|github|husky|storybook|venv|pnp[^/]*)(\/|$)/,
  /[.-](min|bundle|generated|gen|pb|stories|bench)\.\w+$|_pb2?(_grpc)?\.\w+$/,
  /(^|\/)(\.[\w-]+rc|(build|vite|vitest|jest|babel|eslint|prettier|webpack|rollup|tsup|tsdown|postcss|tailwind|playwright|next|nuxt|svelte|astro|karma|commitlint|cypress)\.(config|conf|workspace)(\.\w+)?)\.[cm]?[jt]s$/,
];

export function createFileClassifier(
  { root, configDirectory, config }: Project,
  languages: readonly Language[],
): (file: string) => FileKind {
  const createMatcher = (globs: string[] = []): ((file: string) => boolean) => {
    const matches = picomatch(
      globs.flatMap((glob) => [glob, `${glob.replace(/\/$/, '')}/**`]),
      { dot: true },
    );
    return (file) => matches(path.relative(configDirectory, path.join(root, file)));
  };
  const [isIncluded, isExcluded] = [createMatcher(config.include), createMatcher(config.exclude)];
  return (file) => {
    const mayBeCode = findLanguage(languages, file) !== undefined;
    if (isExcluded(file)) return 'excluded';
    if (mayBeCode && isIncluded(file)) return 'included';
    if (testPatterns.some((pattern) => pattern.test(file))) return 'test';
    if (supportPatterns.some((pattern) => pattern.test(file)) && !routeFilePattern.test(file)) return 'test-support';
    return mayBeCode && !excludedPatterns.some((pattern) => pattern.test(file)) ? 'source' : 'other';
  };
}

/** Returns those of `files` that lie in a `test` directory below a source directory, and that a source file imports. */
export async function findImportedSupportFiles(
  root: string,
  files: ChangedFile[],
  classify: (file: string) => FileKind,
): Promise<Set<string>> {
  const suffixes = new Map(
    files.flatMap(({ path: file }) => {
      const [, suffix] = /(?:^|\/)(?:src|lib|app)\/(?:.*\/)?(tests?\/.*?)(?:\/index)?\.\w+$/.exec(file) ?? [];
      return suffix && classify(file) === 'test-support' ? [[file, suffix] as const] : [];
    }),
  );
  const importers = suffixes.size > 0 ? await findFilesWithWords(root, [...suffixes.values()]) : [];
  const texts = importers
    .filter((file) => classify(file) === 'source')
    .map((file) => tryRead(() => readSourceText(root, file)) ?? '');
  return new Set(
    suffixes.entries().flatMap(([file, suffix]) => (texts.some((text) => text.includes(`/${suffix}`)) ? [file] : [])),
  );
}

const generatedHeaderPattern =
  /^\W*(.*@generated\b|(code |this (file|code) (is|was|has been) )?(auto(matically)?[- ]?)?generated\b.*\b(do not|don't) (edit|modify)|(this file (is|was) )?auto(matically)?[- ]?generated\b|do not edit\b)/im;

/** Whether `text` is minified, or has a header comment that says that a tool generated it. */
export function isGeneratedText(text: string): boolean {
  const header = text
    .slice(0, 1000)
    .split('\n')
    .filter((line) => /^\s*(\/[/*]|\*|#|--|<!--)/.test(line));
  return (
    header.some((line) => generatedHeaderPattern.test(line)) ||
    (text.length > 20_000 && text.length / text.split('\n').length > 500)
  );
}
