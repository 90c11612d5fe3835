import { type Code, defineOperator, type Mutation, quote, replace } from 'diff-mutant/operator';
import { rejectErrorMessage, rejectStyling } from './filters/presentation.js';
import { rejectEquivalentRewrite, rejectRearrangedExpression } from './filters/refactorings.js';
import { isInNewFunction } from './shared/history.js';
import { isConstantOperand, isStringConcatenation } from './shared/values.js';

/** Returns the operands that can stand for the whole: those that were there before, or else those that vary. */
function listKeptOperands(operands: Code[]): Code[] {
  const oldOperands = operands.filter((operand) => operand.old && !isConstantOperand(operand));
  return oldOperands.length > 0 ? oldOperands : operands.filter((operand) => !isConstantOperand(operand));
}

/** An index or a loop bound that is off by one fails on any input, so its mutant says nothing. */
const isIndexArithmetic = (code: Code): boolean =>
  code.role === 'property' ||
  (code.label === '-' && /^(length|size)$/.test(code.children[0]?.lastName ?? '')) ||
  Boolean(
    code.closest(({ parent, role }) => role === 'body' || parent?.is('ForStatement'))?.role.match(/init|test|update/),
  );

function* removeOperand(code: Code): Iterable<Omit<Mutation, 'filters'>> {
  const [left, right] = code.children as [Code, Code];
  if (!/^([-+*/%]|\*\*)$/.test(code.label) || isStringConcatenation(code) || isIndexArithmetic(code)) return;
  const [kept] = listKeptOperands(code.children);
  if (!kept) return;
  const removed = kept === left ? `${code.label} ${right.text}` : `${left.text} ${code.label}`;
  yield { claim: `${quote(removed)} removed`, edit: replace(code, kept) };
}

function* removeClamp(call: Code): Iterable<Omit<Mutation, 'filters'>> {
  const [, name] = /^Math\.(min|max|abs|round|floor|ceil|trunc)$/.exec(call.child('callee')?.path ?? '') ?? [];
  const operands = call.list('arguments');
  if (!name || operands.length > 2 || operands.some((operand) => operand.is('SpreadElement'))) return;
  for (const kept of listKeptOperands(operands)) {
    const bound = operands.find((operand) => operand !== kept);
    const claim = bound
      ? `${name === 'min' ? 'Upper' : 'Lower'} bound ${quote(bound)} removed`
      : `Math.${name}() removed`;
    yield { claim, edit: replace(call, kept) };
  }
}

export default defineOperator({
  id: 'remove-term',
  summary: 'A new factor, offset, clamp or rounding is removed.',
  rank: 82,
  kinds: ['BinaryExpression', 'CallExpression'],
  *mutate(code) {
    if (code.change !== 'added') return;
    const filters = [
      rejectStyling(code),
      rejectErrorMessage(code),
      rejectRearrangedExpression(code),
      rejectEquivalentRewrite(code),
    ];
    for (const mutation of code.is('CallExpression') ? removeClamp(code) : removeOperand(code))
      yield { ...mutation, filters, rank: isInNewFunction(code) ? 58 : 82 };
  },
  examples: [
    {
      title: 'A new factor',
      before: 'delay = seconds;',
      after: 'delay = seconds * 1000;',
      mutants: ['delay = seconds;'],
    },
    { title: 'A new clamp', after: 'size = Math.min(limit, MAX_SIZE);', mutants: ['size = limit;'] },
    { title: 'A constant that is written as a product', after: 'const DAY = 24 * 3600;', mutants: [] },
  ],
});
