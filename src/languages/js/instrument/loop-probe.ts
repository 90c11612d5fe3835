import type { DoWhileStatement, ForStatement, Node, WhileStatement } from '@babel/types';
import { createPureExpression, isFullyPure, pureToolsName } from './pure-expression.js';
import { listChildren, type NodePair } from './tree-difference.js';

type ConditionalLoop = ForStatement | WhileStatement | DoWhileStatement;

export interface LoopProbe {
  /** The original loop's condition, which the probe wraps. */
  condition: Node;
  /** A function that returns the mutated loop's counter and bound, signed so that the loop runs while counter < bound. */
  operandReader: string;
}

const isConditionalLoop = (node: Node): node is ConditionalLoop => /^(For|While|DoWhile)Statement$/.test(node.type);
const listDescendants = (node: Node): Node[] => [node, ...listChildren(node).flatMap(listDescendants)];
const listNames = (node: Node): string[] =>
  listDescendants(node).flatMap((child) => (child.type === 'Identifier' ? child.name : []));

function getWrittenTarget(node: Node): Node | undefined {
  if (node.type === 'UpdateExpression') return node.argument;
  return node.type === 'AssignmentExpression' || node.type === 'ForOfStatement' || node.type === 'ForInStatement'
    ? node.left
    : undefined;
}

/** In `array[index] = value`, only `array` is written. */
function listWrittenNames(node: Node): string[] {
  const target = getWrittenTarget(node);
  return target ? listNames(target.type === 'MemberExpression' ? target.object : target) : [];
}

/** A `break` or `return` could end the loop after a deadline or a rare event, unless it depends on indexed data alone. */
function canExitLate(body: Node[], counter: string): boolean {
  if (body.some(({ type }) => /^(Await|Yield)Expression$/.test(type))) return true;
  if (
    !body.some(({ type }) => /^(Break|Return|Throw)Statement$/.test(type)) &&
    !body.some((node) => node.type === 'ContinueStatement' && node.label)
  )
    return false;
  const indexes = new Set<Node>(
    body.flatMap((node) => (node.type === 'MemberExpression' && node.computed ? node.property : [])),
  );
  const writesState = (node: Node): boolean =>
    node.type === 'UpdateExpression' ||
    (node.type === 'AssignmentExpression' && !(node.operator === '=' && node.right.type.endsWith('Literal')));
  return body.some(
    (node) =>
      /(Call|New|TaggedTemplate)Expression$/.test(node.type) ||
      writesState(node) ||
      (node.type === 'Identifier' && node.name === counter && !indexes.has(node)),
  );
}

/** Splits what `loop` runs in each iteration into the unconditional constant steps of `counter`, and everything else. */
function partitionSteps(loop: ConditionalLoop, counter: string): Partial<Record<'steps' | 'others', Node[]>> {
  const statements = loop.body.type === 'BlockStatement' ? loop.body.body : [loop.body];
  const nodes = [
    ...(loop.type === 'ForStatement' && loop.update ? [loop.update] : []),
    ...statements.map((statement) => (statement.type === 'ExpressionStatement' ? statement.expression : statement)),
  ];
  const isStep = (node: Node): boolean =>
    node.type === 'UpdateExpression' ||
    (node.type === 'AssignmentExpression' && /^[+-]=$/.test(node.operator) && node.right.type === 'NumericLiteral');
  return Object.groupBy(nodes, (node) =>
    isStep(node) && listWrittenNames(node).includes(counter) ? 'steps' : 'others',
  );
}

/** Returns true if `counter` is the original's loop counter, and nothing but its step can end the mutated loop. */
function isCountingLoop(original: ConditionalLoop, mutated: ConditionalLoop, counter: Node, bound: Node): boolean {
  if (counter.type !== 'Identifier' || !partitionSteps(original, counter.name).steps) return false;
  const others = (partitionSteps(mutated, counter.name).others ?? []).flatMap(listDescendants);
  const conditionNames = new Set([counter.name, ...listNames(bound)]);
  return (
    !others.flatMap(listWrittenNames).some((name) => conditionNames.has(name)) && !canExitLate(others, counter.name)
  );
}

/**
 * Finds the innermost loop around a mutant, if it is one whose counter and bound show at run time that it cannot end.
 * `path` leads from the top-level statement down to the mutant's switch, exclusive.
 */
export function findLoopProbe(path: NodePair[], mutatedText: string): LoopProbe | undefined {
  const { original, mutated } =
    path.findLast((pair) => isConditionalLoop(pair.original) || /Function|Method/.test(pair.original.type)) ?? {};
  if (!original || !mutated || !isConditionalLoop(original) || !isConditionalLoop(mutated) || !original.test)
    return undefined;
  const { test } = mutated;
  if (test?.type !== 'BinaryExpression' || !/^[<>]=?$/.test(test.operator) || !isFullyPure(test, mutatedText))
    return undefined;
  // The left operand is taken as the counter. A constant there makes it the right one.
  const isSwapped = test.left.type !== 'Identifier';
  const [counter, bound] = isSwapped ? [test.right, test.left] : [test.left, test.right];
  if (!isCountingLoop(original, mutated, counter, bound)) return undefined;
  const sign = test.operator.startsWith('<') === isSwapped ? -1 : 1;
  const operands = [counter, bound].map(
    (operand) => `${sign} * ${pureToolsName}.primitive(${createPureExpression(operand, mutatedText)})`,
  );
  return { condition: original.test, operandReader: `(${pureToolsName}) => [${operands.join(', ')}]` };
}
