import { type Code, containsAssignment, defineFilter, isIgnoredForCoverage } from 'diff-mutant/operator';
import { isInNewFunction } from '../shared/history.js';

/** Returns the function, loop or case in which nothing runs after `statement`. */
function findEndedConstruct(statement: Code): Code | undefined {
  if (statement.next) return undefined;
  const owner = statement.parent?.is('SwitchCase') ? statement.parent : statement.parent?.parent;
  if (owner?.is('IfStatement', 'TryStatement')) return findEndedConstruct(owner);
  return owner?.is('CatchClause') ? findEndedConstruct(owner.parent as Code) : owner;
}

export const rejectRedundantJump = defineFilter(
  'redundant-jump',
  'Without the jump, the result is the same.',
  (jump: Code) => {
    const owner = findEndedConstruct(jump);
    if (jump.is('ContinueStatement')) return /^(For|While|DoWhile)/.test(owner?.kind ?? '');
    if (!jump.is('BreakStatement')) return jump.is('ReturnStatement') && owner?.is('Function');
    if (owner?.is('SwitchCase')) return owner.change === 'added' || !owner.next;
    // After a flag is set, leaving the loop only saves time.
    const setsFlag = jump.previous?.children[0]?.child('right')?.is('BooleanLiteral');
    return setsFlag || (owner?.is('WhileStatement') && owner.child('test')?.label === 'true');
  },
);

export const rejectReturnedValue = defineFilter(
  'returned-value',
  'The returned value is mutated where it is computed.',
  (jump: Code) =>
    jump.is('ReturnStatement') &&
    jump.children.length > 0 &&
    (findEndedConstruct(jump) || !jump.parent?.old || jump.parent.old.children.at(-1)?.is('ReturnStatement')),
);

export const rejectInitialization = defineFilter(
  'initialization',
  'Without the statement, later code would only throw on `undefined`.',
  (effect: Code) => {
    if (effect.is('CallExpression')) return effect.child('callee')?.is('Super') || effect.head === 'require';
    const [target, value] = effect.is('AssignmentExpression') && effect.label === '=' ? effect.children : [];
    if (!target || !value) return false;
    const declaration = target.binding?.declaration;
    const isFirstAssignment =
      declaration?.is('VariableDeclarator') && !declaration.child('init') && effect.parent?.parent?.change === 'added';
    const isFieldInitializer =
      effect.enclosingFunction?.name === 'constructor' &&
      (isInNewFunction(effect) || value.label === 'false' || value.is('NullLiteral'));
    return (
      isFirstAssignment ||
      isFieldInitializer ||
      value.is('Function', 'Class') ||
      /^(module\.)?exports\b|\.displayName$/.test(target.path ?? '')
    );
  },
);

export function isInTryBlock(code: Code): boolean {
  return code.closest(({ role, kind }) => role === 'block' || kind === 'Function')?.role === 'block';
}

export const rejectReturnAwait = defineFilter(
  'return-await',
  'Outside `try`, `return await` is equivalent to `return`.',
  (code: Code) => code.parent?.is('ReturnStatement') && !isInTryBlock(code),
);

export const rejectRedundantCase = defineFilter(
  'redundant-case',
  'The case falls through to `default`, or is an empty `default`.',
  (switchCase: Code) => {
    const body = switchCase.list('consequent');
    const fallsToDefault = body.length === 0 && switchCase.next && !switchCase.next.child('test');
    return fallsToDefault || (!switchCase.child('test') && body.every((statement) => statement.is('BreakStatement')));
  },
);

export const rejectRethrow = defineFilter('rethrow', 'The `catch` clause rethrows its error.', (handler: Code) => {
  const last = handler.child('body')?.children.at(-1);
  return last?.is('ThrowStatement') && last.children[0]?.binding?.declaration === handler;
});

export const rejectIgnoredBlock = defineFilter(
  'coverage-ignored',
  'A comment excludes the code from coverage.',
  ({ children }: Code) => children.length > 0 && children.every((statement) => isIgnoredForCoverage(statement)),
);

export const rejectAssignment = defineFilter(
  'assignment-in-condition',
  'A constant in place of the condition would also remove an assignment.',
  containsAssignment,
);
