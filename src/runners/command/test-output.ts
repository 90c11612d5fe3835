import path from 'node:path';

// Parses the console output of runners for which there is no structured reporter.

const failedTestPatterns = [
  /^\s*not ok \d+ (?:- )?(?!.*# (?:TODO|SKIP))(.+)$/gim, // TAP
  /^\s*✖ (?!failing tests:)(.+?) \([\d.]+ms\)$/gm, // node:test's spec reporter
  /^ FAIL {2}(.+)$/gm, // vitest
  /^ {2}● (?!Console$)(.+)$/gm, // jest
  /^ {2}\d+\) (.+(?:\n {5,}\S.*)*?):\n {2,}\S/gm, // mocha
  /^ {2}✘ \[fail\]: (.+)$/gm, // AVA
  /^ {2}\d+\) (.+ › .+?)(?: ─+)? *$/gm, // Playwright
  /^\(fail\) (.+?)(?: \[[\d.]+m?s\])?$/gm, // Bun
  /^(?!test )(.+) \.\.\. FAILED \(\w+\)$/gm, // Deno
  /^(?:FAILED|ERROR) (\S+::\S+)/gm, // pytest
  /^(?:FAIL|ERROR): (\w+ \(.+\))$/gm, // unittest
  /^\s*--- FAIL: (\S+)/gm, // go test
  /^test (\S+) \.\.\. FAILED$/gm, // cargo test
];

export function parseFailedTests(output: string): string[] {
  const names = failedTestPatterns.flatMap((pattern) => [...output.matchAll(pattern)].map(([, name = '']) => name));
  return [...new Set(names.map((name) => name.replace(/\s*\n\s*/g, ' > ').trim()))];
}

const passCountPatterns = [
  /^[#ℹ] pass +(\d+)$/gm, // node:test, tape
  /^ +(\d+) (?:passing|pass$|(?:tests? )?passed)/gm, // mocha, Bun, AVA, Playwright
  /^ *Tests:? +(?:(?:.*?\D)?(\d+) passed|(?=\d+ (?:skipped|todo|total|failed)|no tests))/gm, // vitest, jest
  /^(?:ok|FAILED) \| (\d+) passed/gm, // Deno
  /^(\d+) (?:specs?|examples?), \d+ failures?/gm, // Jasmine, RSpec
  /^ +Passed: +(\d+)$/gm, // uvu
  /: Executed (\d+) of \d+ SUCCESS/gm, // Karma
  /^Ran (\d+) tests? in/gm, // unittest
  /^(?:=+ )?(?:(?:.*?\D)?(\d+) passed.*|\d+ (?:skipped|deselected).*|no tests ran) in [\d.]+s/gm, // pytest
  /^test result: \w+\. (\d+) passed/gm, // cargo test
  /^(?:\[\w+\] )?Tests run: (\d+), Failures/gm, // Maven
  /^Passed! +- Failed: +\d+, Passed: +(\d+)/gm, // dotnet test
  /^No (?:test files|tests) found/gm, // --passWithNoTests
];
/** `go test` prints a line for each package, and no count. */
const goPackagePattern = /^ok {2}\t\S+\t.*/gm;

/** Returns undefined if the output has no known summary. */
export function parsePassCount(output: string): number | undefined {
  const counts = [
    ...passCountPatterns.flatMap((pattern) => [...output.matchAll(pattern)].map(([, count]) => Number(count ?? 0))),
    ...[...output.matchAll(goPackagePattern)].map(([line]) => (line.includes('[no tests to run]') ? 0 : 1)),
  ];
  return counts.length === 0 ? undefined : counts.reduce((sum, count) => sum + count);
}

const testFailurePatterns = [
  /^[#ℹ] (?:fail|cancelled) +[1-9]/m,
  /\b[1-9]\d* (?:(?:tests? )?failed|failing|fail$|failures?\b|uncaught exceptions?|unhandled rejections?|hooks? failed)/m,
  /^FAILED \((?:failures|errors)=|(?:Failures|Errors|Failed): +[1-9]|\(\d+ FAILED\)|^ +FAIL {2}/m,
  /^(?:=+ )?(?:.*, )?[1-9]\d* errors? in [\d.]+s|^ +Errors +[1-9]|^ [1-9]\d* errors?$|errors? occurred outside of examples/m,
  // The test process crashed before its summary.
  /^FAIL\t\S+\t[\d.]+s$|^Fatal Python error|^ImportError while loading conftest|process didn't exit successfully: .*\(signal/m,
  /^ {2}✘ (?:Timed out|.* exited with a non-zero exit code)/m,
];

/** Returns true if the output shows that tests ran and failed, even if it names none. */
export function hasTestFailure(output: string): boolean {
  return testFailurePatterns.some((pattern) => pattern.test(output));
}

export function hasMissedCoverageThreshold(output: string): boolean {
  return /coverage.*(?:threshold.*not met|does not meet.*threshold)|Required test coverage.*not reached/i.test(output);
}

/** Lines in which a failed test shows source code or values, which can hold any text. */
const quotationPattern =
  /^[ \t]*(?:>? *\d+ *\||[-+] |(?:Expected|Received|expected|actual)\b.*:|.*AssertionError).*\n?/gm;

function findFirstMatch(output: string, patterns: RegExp[]): string | undefined {
  const unquoted = output.replace(quotationPattern, '');
  const match = patterns.map((pattern) => pattern.exec(unquoted)).find(Boolean);
  return (match?.[1] ?? match?.[0])?.trim().slice(0, 300);
}

const getNamePattern = (files: string[]): string =>
  `(?:${files.map((file) => RegExp.escape(path.basename(file))).join('|')})`;

/** Finds a syntax or build error in one of `files` that a runner reports as a failed test or package. */
export function findLoadError(output: string, files: string[]): string | undefined {
  const name = getNamePattern(files);
  return findFirstMatch(output, [
    /^FAIL\s+\S+ \[(?:build|setup) failed\]/m,
    new RegExp(`${name}", line \\d+\\n(?:.*\\n){0,3}?.*((?:Syntax|Indentation|Tab)Error.*)`),
    new RegExp(`${name}:\\d+\\n(?:.*\\n){0,4}?(?:# )?(SyntaxError: .*)`),
  ]);
}

/** Finds a compiler's message about one of `files`. */
export function findCompilerMessage(output: string, files: string[]): string | undefined {
  const name = getNamePattern(files);
  const hasScript = files.some((file) => /\.([cm]?[jt]sx?|vue|svelte)$/.test(file));
  return findFirstMatch(output, [
    ...(hasScript ? [/^.*(?:\berror +TS\d{4,5}:|\[ERROR\] TS\d{4,5}:|\bTS\d{4,5} \[ERROR\]).*/m] : []),
    /^error: could not compile .*/m,
    new RegExp(`^.*${name}:\\[?\\d+(?:[:,]\\d+\\]?)?: (?:fatal )?error\\b.*`, 'm'),
    new RegExp(`^.*${name}:(?: line)? ?\\d+: [Ss]yntax error.*`, 'm'),
  ]);
}
