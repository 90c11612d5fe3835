import type { Code, Piece } from 'diff-mutant/operator';
import { isConstant } from '../shared/values.js';

function getParameterId(parameter: Code | undefined): Code | undefined {
  return parameter?.is('AssignmentPattern') ? parameter.child('left') : parameter;
}

/** Returns the calls that `value` is computed from, outermost first. */
function traceSourceCalls(value: Code | undefined, helper: Code, seen = new Set<Code>()): Code[] {
  if (!value || seen.has(value)) return [];
  seen.add(value);
  const traceAll = (codes: (Code | undefined)[]): Code[] =>
    codes.flatMap((code) => traceSourceCalls(code, helper, seen));
  if (value.is('Identifier')) {
    const binding = helper.contains(value.binding?.id) ? value.binding : undefined;
    const assigned =
      binding?.references.filter((use) => use.role === 'left' && use.parent?.is('AssignmentExpression')) ?? [];
    return traceAll([binding?.declaration.child('init'), ...assigned.map((use) => use.parent?.child('right'))]);
  }
  if (value.is('CallExpression'))
    return [value, ...traceAll([value.child('callee')?.child('object'), value.child('arguments')])];
  if (value.is('ConditionalExpression')) return traceAll([value.child('consequent'), value.child('alternate')]);
  return value.is('AwaitExpression', 'LogicalExpression') ? traceAll(value.children) : [];
}

/** Returns the call in `helper` that passes the helper's own input on to another function of the project. */
export function findDelegateCall(helper: Code | undefined): Code | undefined {
  const input = helper?.is('Function') ? getParameterId(helper.child('params'))?.binding : undefined;
  const body = helper?.child('body')?.children ?? [];
  if (!helper || !input) return undefined;
  const last = body.at(-1);
  // A validator returns nothing, so its delegate is the first call that it makes.
  const results = last?.is('ReturnStatement')
    ? [last]
    : body.filter((statement) => statement.is('ExpressionStatement')).slice(0, 1);
  return results
    .flatMap((result) => traceSourceCalls(result.children[0], helper))
    .find((call) => {
      const callee = call.child('callee');
      const owner = callee?.find((code) => code.is('Identifier', 'ThisExpression'));
      const isProjectFunction = owner?.is('ThisExpression')
        ? callee?.child('object') === owner
        : owner?.binding && !helper.contains(owner.binding.id);
      const isMethodOfValue =
        callee?.is('MemberExpression') &&
        /^(test|exec|has|get|includes|indexOf|push|add|set)$/.test(callee.lastName ?? '');
      const subject = call.child('arguments');
      const takesInput =
        subject?.binding === input ||
        (subject?.is('CallExpression', 'LogicalExpression') &&
          subject.findAll((code) => code.binding).every((code) => code.binding === input) &&
          subject.find((code) => code.binding));
      return callee?.path && isProjectFunction && !isMethodOfValue && takesInput && callee.lastName !== helper.name;
    });
}

/** Returns the arguments for calling the delegate directly at `site`, or undefined if one is local to `helper`. */
export function mapDelegateArguments(delegateCall: Code, helper: Code, site: Code): Piece[] | undefined {
  const parameters = helper.list('params').map(getParameterId);
  const siteArguments = site.list('arguments');
  const pieces: Piece[] = [];
  for (const [argumentIndex, argument] of delegateCall.list('arguments').entries()) {
    const parameterIndex =
      argumentIndex === 0
        ? 0
        : parameters.findIndex((parameter) => argument.binding && parameter?.binding === argument.binding);
    const isLiteral = !argument.find((code) => code.is('Identifier', 'ThisExpression')) || isConstant(argument);
    if (parameterIndex < 0 && !isLiteral) return undefined;
    const fallback = helper.list('params')[parameterIndex]?.child('right')?.text;
    pieces.push(parameterIndex < 0 ? argument.text : (siteArguments[parameterIndex] ?? fallback ?? 'undefined'));
  }
  while (pieces.at(-1) === 'undefined') pieces.pop();
  return pieces.flatMap((piece, argumentIndex) => (argumentIndex === 0 ? [piece] : [', ', piece]));
}
