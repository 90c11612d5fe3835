import type { Binding, Code } from '../tree/code.js';
import { isAssignmentTarget } from './variables.js';

const loggerMethodPattern =
  /(^|\.)[_#$]?(console|log|logger|logging|winston|pino|consola|[a-z]+Logger)\.(log|debug|trace|info|warn|warning|error|fatal|verbose|silly|table|dir|time\w*|group\w*|assert)$/;
const logFunctionPattern =
  /^(this\.)?[_#]?(log|debug|debuglog|trace|dbg|warn|warnOnce|(log|debug)(Debug|Log|Info|Warn|Warning|Error|Event))$/;
const metricsPattern =
  /(^|\.)[_#]?(metrics?|statsd|statsD|telemetry|analytics|Sentry|[a-z]+(Metrics?|Histogram|Gauge))\.(\w+\.)*(inc|dec|increment|decrement|observe|gauge|histogram|timing|track\w*|capture\w*|addBreadcrumb)$|^(span\.(set|add|record)\w+|performance\.(mark|measure)|track(Event|Metric)|recordMetric)$/;
/** Flags that a bundler or the environment sets. A `debug` option of the product is an input like any other. */
const debugFlagPattern = /^(_*DEV_*|_*DEBUG_*|(process|import\.meta)\.env\.(DEBUG|VERBOSE))$/;

/** Whether this file defines what `callee` is rooted in, as data or as a function that does more than log. */
function isOwnDefinition(callee: Code | undefined): boolean {
  const declaration = callee?.find((code) => code.is('Identifier', 'ThisExpression'))?.binding?.declaration;
  const value = declaration?.is('VariableDeclarator') ? declaration.child('init') : declaration;
  const isParameter = callee?.find((code) => code.binding?.isParameter);
  const isDefinition = !isParameter && value?.is('Function', 'Class', 'ObjectExpression', 'ArrayExpression');
  return (
    !!isDefinition &&
    !value?.find(({ path }) => loggerMethodPattern.test(path ?? '') || /^process\.std(out|err)$/.test(path ?? ''))
  );
}

function isLogCall(code: Code | undefined): boolean {
  if (!code?.is('CallExpression')) return false;
  const callee = code.child('callee')?.path ?? '';
  // A call whose result is used, such as `log(x) * 2`, is not logging.
  const isStatement =
    code.parent?.is('ExpressionStatement', 'AwaitExpression', 'LogicalExpression') || code.parent?.isImplicit;
  const hasLoggingName =
    loggerMethodPattern.test(callee) ||
    (!!isStatement && (logFunctionPattern.test(callee) || metricsPattern.test(callee)));
  return hasLoggingName && !isOwnDefinition(code.child('callee'));
}

const isFreeOfEffects = (code: Code): boolean =>
  !code.find(
    (part) =>
      part.is('AwaitExpression', 'YieldExpression') ||
      (part.is('CallExpression') &&
        !/^(Date|performance|Math|JSON|Object)\.|\.(join|map|toFixed|toString)$/.test(
          part.child('callee')?.path ?? '',
        )),
  );

/** Returns the local variable that `statement` only declares, assigns or adds to. */
function getWrittenVariable(statement: Code): Binding | undefined {
  const [effect, ...others] = statement.is('ExpressionStatement', 'VariableDeclaration') ? statement.children : [];
  if (!effect || others.length > 0 || !statement.enclosingFunction) return undefined;
  const [target, ...values] = effect.children;
  if (!target || !values.every(isFreeOfEffects)) return undefined;
  if (!effect.is('CallExpression'))
    return effect.is('VariableDeclarator') || isAssignmentTarget(target) ? target.binding : undefined;
  // A collection that came from elsewhere may have other readers.
  const binding = /^(push|unshift|add|set)$/.test(effect.head ?? '') ? target.child('object')?.binding : undefined;
  return binding?.declaration.child('init')?.is('ArrayExpression', 'NewExpression') ? binding : undefined;
}

const loggingVariables = new WeakMap<Binding, boolean>();

/** Whether only logging reads the variable that `statement` writes. */
function feedsOnlyLogging(statement: Code): boolean {
  const binding = getWrittenVariable(statement);
  if (!binding?.id.enclosingFunction || binding.isParameter) return false;
  if (!loggingVariables.has(binding)) {
    // A statement around one of its reads may write it too.
    loggingVariables.set(binding, false);
    const reads = binding.references.filter((use) => getWrittenVariable(use.enclosingStatement ?? use) !== binding);
    const isLogged = (use: Code): boolean => !!use.closest(isLogCall) || isLoggingOnly(use.enclosingStatement ?? use);
    loggingVariables.set(binding, reads.length > 0 && reads.every(isLogged));
  }
  return loggingVariables.get(binding) as boolean;
}

function isDebugCondition(test: Code | undefined): boolean {
  if (!test) return false;
  if (test.label === '&&') return test.children.some(isDebugCondition);
  if (!test.is('BinaryExpression')) return debugFlagPattern.test(test.text);
  const text = test.text.replace(/\s/g, '');
  return /NODE_ENV(!==?.production|===?.development)/.test(text) || /env\.DEBUG===?/.test(text);
}

/** Whether `statement` only logs, prepares a value for logging or runs in debug mode. */
export function isLoggingOnly(statement: Code): boolean {
  const [first] = statement.children;
  if (statement.category === 'statement' && feedsOnlyLogging(statement)) return true;
  if (statement.is('ExpressionStatement', 'AwaitExpression'))
    return isLogCall(first) || (!!first && isLoggingOnly(first));
  if (statement.is('LogicalExpression')) return isLogCall(statement.child('right'));
  if (statement.is('BlockStatement')) return first !== undefined && statement.children.every(isLoggingOnly);
  if (statement.is('IfStatement') && !statement.child('alternate') && isDebugCondition(first)) return true;
  if (statement.is('IfStatement', 'ForOfStatement', 'ForStatement')) {
    return statement.children.every((child) => child.category !== 'block' || isLoggingOnly(child));
  }
  return statement.is('DebuggerStatement');
}

function isDiagnostic(code: Code): boolean {
  if (code.category === 'statement') return isLoggingOnly(code);
  const isDebugBranch =
    code.parent?.is('IfStatement') && code.role !== 'alternate' && isDebugCondition(code.parent.child('test'));
  return !!isDebugBranch || isLogCall(code);
}

/** Returns a memoized predicate: whether a node is in logging or a debug-only branch. */
export function createLoggingPredicate(isWarningTested: boolean): (code: Code) => boolean {
  const results = new Map<Code, boolean>();
  const hasTestedWarning = (code: Code): boolean =>
    isWarningTested &&
    code.category !== 'expression' &&
    !!code.find(({ path, role }) => path === 'console.warn' && role === 'callee');
  const evaluate = (code: Code): boolean => (isDiagnostic(code) && !hasTestedWarning(code)) || isInLogging(code.parent);
  const isInLogging = (code: Code | undefined): boolean => !!code && results.getOrInsertComputed(code, evaluate);
  return isInLogging;
}
