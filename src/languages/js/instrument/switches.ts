import type { Node, Statement } from '@babel/types';
import { createPureExpression, isFullyPure, pureToolsName } from './pure-expression.js';
import { getSourceText, hasSameSource, listChildren, type NodePair } from './tree-difference.js';

/** Text to put around `[start, end)` of the original, so that the mutant runs instead when it is switched on. */
export interface Switch {
  kind: 'value' | 'effect';
  start: number;
  end: number;
  before: string;
  after: string;
}

interface SwitchContext {
  /** An expression for the `ProbeRuntime`. */
  runtime: string;
  site: number;
  originalText: string;
  mutatedText: string;
}

const isFunction = ({ type }: Node): boolean =>
  /Function(Declaration|Expression)$|^(Object|Class|ClassPrivate)Method$/.test(type);
const isLiteral = ({ type }: Node): boolean =>
  /^(Null|Boolean|Numeric|BigInt|String|RegExp|Template)Literal$/.test(type);

function isValue(node: Node): boolean {
  // In a conditional, a function or class would lose the name that it takes from its binding.
  if (isFunction(node) || node.type === 'ClassExpression' || node.type === 'JSXEmptyExpression') return false;
  return /Expression$|^Identifier$|^JSX(Element|Fragment)$/.test(node.type) || isLiteral(node);
}

/** Positions where only an expression's value counts: not its reference, its receiver or its spelling. */
const valuePositions: Partial<Record<Node['type'], string[]>> = {
  ArrayExpression: ['elements'],
  ArrowFunctionExpression: ['body'],
  AssignmentExpression: ['right'],
  AssignmentPattern: ['right'],
  AwaitExpression: ['argument'],
  BinaryExpression: ['left', 'right'],
  CallExpression: ['arguments'],
  ClassPrivateProperty: ['value'],
  ClassProperty: ['value'],
  ConditionalExpression: ['test', 'consequent', 'alternate'],
  DoWhileStatement: ['test'],
  ExpressionStatement: ['expression'],
  ForInStatement: ['right'],
  ForOfStatement: ['right'],
  ForStatement: ['test', 'update'],
  IfStatement: ['test'],
  JSXExpressionContainer: ['expression'],
  JSXSpreadAttribute: ['argument'],
  LogicalExpression: ['left', 'right'],
  NewExpression: ['arguments'],
  OptionalCallExpression: ['arguments'],
  ReturnStatement: ['argument'],
  SpreadElement: ['argument'],
  SwitchCase: ['test'],
  SwitchStatement: ['discriminant'],
  TemplateLiteral: ['expressions'],
  ThrowStatement: ['argument'],
  VariableDeclarator: ['init'],
  WhileStatement: ['test'],
  YieldExpression: ['argument'],
};

function isValuePosition(parent: Node, key: string, grandparent: Node | undefined): boolean {
  if (parent.type === 'UnaryExpression') return /^[!+~-]$/.test(parent.operator);
  if (parent.type === 'ObjectProperty')
    return key === 'value' && !parent.shorthand && grandparent?.type === 'ObjectExpression';
  if (parent.type === 'MemberExpression') return key === 'property' && parent.computed;
  return valuePositions[parent.type]?.includes(key) ?? false;
}

function isInBooleanContext(path: NodePair[], depth: number): boolean {
  const parent = path[depth - 1]?.original;
  if (parent?.type === 'UnaryExpression') return parent.operator === '!';
  if (parent?.type === 'LogicalExpression') return parent.operator !== '??' && isInBooleanContext(path, depth - 1);
  return path[depth]?.key === 'test' && parent?.type !== 'SwitchCase';
}

const createProbe = ({ runtime, site }: SwitchContext, comparison: string | undefined): string =>
  `${runtime}.on(${site}${comparison ? `, (${pureToolsName}) => ${comparison}` : ''})`;

function createExpressionSwitch(path: NodePair[], depth: number, context: SwitchContext): Switch | undefined {
  const { original, mutated, key } = path[depth] as NodePair;
  const parent = path[depth - 1]?.original;
  const grandparent = path[depth - 2]?.original;
  if (!parent || !isValue(original) || !isValue(mutated) || !isValuePosition(parent, key, grandparent))
    return undefined;
  if (containsSuperCall(original) || containsSuperCall(mutated)) return undefined;

  const isBoolean = isInBooleanContext(path, depth);
  const [originalExpression, mutatedExpression] = [
    createPureExpression(original, context.originalText),
    createPureExpression(mutated, context.mutatedText),
  ];
  const comparison =
    originalExpression &&
    mutatedExpression &&
    (isBoolean
      ? `!${originalExpression} === !${mutatedExpression}`
      : `${pureToolsName}.same(${originalExpression}, ${mutatedExpression})`);
  const isResultUnused = (parent.type === 'AwaitExpression' ? grandparent : parent)?.type === 'ExpressionStatement';
  const choice = `${createProbe(context, comparison)} ? (${getSourceText(mutated, context.mutatedText)}) : (`;
  // It starts with a name, since a leading parenthesis would join the line before in code without semicolons.
  const before = ` ${context.runtime}.value(${context.site}, ${choice}`;
  const after = isBoolean ? '), true)' : '))';
  return {
    kind: isResultUnused ? 'effect' : 'value',
    start: original.start ?? 0,
    end: original.end ?? 0,
    before,
    after,
  };
}

function containsNode(node: Node, test: (node: Node) => boolean): boolean {
  return test(node) || (!isFunction(node) && listChildren(node).some((child) => containsNode(child, test)));
}

/** Compilers find `super()` by its position in the constructor. */
const containsSuperCall = (root: Node): boolean =>
  containsNode(root, (node) => node.type === 'CallExpression' && node.callee.type === 'Super');

const isDeclaration = ({ type }: Node): boolean => type.endsWith('Declaration');

/** The names that `var` lifts out of these statements, which would leak from one side of a switch to the other. */
function getHoistedNames(statements: Node[], text: string): string {
  const names = new Set<string>();
  const collectNames = (node: Node): boolean => {
    if (node.type === 'VariableDeclaration' && node.kind === 'var') {
      for (const { id } of node.declarations) names.add(getSourceText(id, text));
    }
    return false;
  };
  for (const statement of statements) containsNode(statement, collectNames);
  return [...names].sort().join();
}

function createStatementSwitch(
  originalNodes: Node[],
  mutatedNodes: Node[],
  at: number,
  context: SwitchContext,
): Switch | undefined {
  const { originalText, mutatedText } = context;
  if ([...originalNodes, ...mutatedNodes].some(containsSuperCall)) return undefined;
  if (getHoistedNames(originalNodes, originalText) !== getHoistedNames(mutatedNodes, mutatedText)) return undefined;
  // Removing or restoring a guard changes nothing while its condition is false.
  const [guard, ...others] = [...originalNodes, ...mutatedNodes];
  const isGuard = guard?.type === 'IfStatement' && !guard.alternate && others.length === 0;
  const guardCondition = isGuard
    ? createPureExpression(guard.test, originalNodes.length > 0 ? originalText : mutatedText)
    : undefined;
  const body = mutatedText.slice(mutatedNodes[0]?.start ?? 0, mutatedNodes.at(-1)?.end ?? 0);
  const before = `{ if (${createProbe(context, guardCondition && `!${guardCondition}`)}) { ${body} } else { `;
  return {
    kind: 'effect',
    start: originalNodes[0]?.start ?? at,
    end: originalNodes.at(-1)?.end ?? at,
    before,
    after: ' } }',
  };
}

function getStatements(node: Node): Statement[] | undefined {
  return node.type === 'BlockStatement' ? node.body : node.type === 'SwitchCase' ? node.consequent : undefined;
}

/** Switches the run of statements that differs, or the whole block where that run declares something. */
function createBlockSwitch({ original, mutated }: NodePair, context: SwitchContext): Switch | undefined {
  const [all, allMutated] = [getStatements(original), getStatements(mutated)];
  if (!all || !allMutated || original.type !== mutated.type) return undefined;
  const getHeader = (node: Node, text: string): string =>
    (node.type === 'BlockStatement' ? node.directives : node.type === 'SwitchCase' && node.test ? [node.test] : [])
      .map((part) => getSourceText(part, text))
      .join();
  if (getHeader(original, context.originalText) !== getHeader(mutated, context.mutatedText)) return undefined;

  const isSameAt = (index: number): boolean =>
    hasSameSource(
      { node: all.at(index) as Node, text: context.originalText },
      { node: allMutated.at(index) as Node, text: context.mutatedText },
    );
  const shared = Math.min(all.length, allMutated.length);
  let [leading, trailing] = [0, 0];
  while (leading < shared && isSameAt(leading)) leading++;
  while (leading + trailing < shared && isSameAt(-1 - trailing)) trailing++;
  let [originalNodes, mutatedNodes] = [
    all.slice(leading, all.length - trailing),
    allMutated.slice(leading, allMutated.length - trailing),
  ];
  if ([...originalNodes, ...mutatedNodes].some(isDeclaration)) {
    if (original.type === 'SwitchCase') return undefined;
    [originalNodes, mutatedNodes, leading] = [all, allMutated, 0];
  }
  const blockEnd = (original.end ?? 0) - Number(original.type === 'BlockStatement');
  const found = createStatementSwitch(originalNodes, mutatedNodes, all[leading]?.start ?? blockEnd, context);
  // The semicolon ends a statement before this one that relied on a line break or a brace.
  return found && { ...found, before: `;${found.before}` };
}

/** The body of an `if` or a loop without braces. */
function createBodySwitch(path: NodePair[], depth: number, context: SwitchContext): Switch | undefined {
  const { original, mutated, key } = path[depth] as NodePair;
  const parent = path[depth - 1]?.original.type ?? '';
  const isBody =
    /^(If|For|ForIn|ForOf|While|DoWhile)Statement$/.test(parent) && /^(body|consequent|alternate)$/.test(key);
  return isBody ? createStatementSwitch([original], [mutated], 0, context) : undefined;
}

/** Bundlers and runners resolve a module's name before any code runs. */
const isModuleRequest = (node: Node): boolean =>
  node.type === 'ImportExpression' ||
  (node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'require');

const isDeferred = (node: Node): boolean =>
  isFunction(node) || ((node.type === 'ClassProperty' || node.type === 'ClassPrivateProperty') && !node.static);

/**
 * Whether the parent is the better site: it runs whenever this node does, and may give the same value where this node
 * does not, as `n > 100` and `n > 101` mostly do.
 */
function isParentBetterSite(path: NodePair[], depth: number, context: SwitchContext): boolean {
  const parent = path[depth - 1] as NodePair;
  const { type } = parent.original;
  const isAlwaysEvaluated =
    /^(Binary|Unary)Expression$/.test(type) || (type === 'LogicalExpression' && path[depth]?.key === 'left');
  return (
    isAlwaysEvaluated &&
    isFullyPure(parent.original, context.originalText) &&
    isFullyPure(parent.mutated, context.mutatedText) &&
    isValuePosition(path[depth - 2]?.original ?? parent.original, parent.key, path[depth - 3]?.original)
  );
}

const isBranching = ({ type }: Node): boolean =>
  /^(If|Try|Switch)Statement$|^(Conditional|Logical)Expression$/.test(type);

/**
 * The smallest switch that holds the difference.
 * Plain top-level code gets none: it runs whenever the file loads, and tools read it for exports and hoisting.
 */
export function findSwitch(path: NodePair[], context: SwitchContext): (Switch & { depth: number }) | undefined {
  const outermost = path.findIndex(({ original }) => isDeferred(original) || isBranching(original));
  if (outermost === -1 || path.some(({ mutated }) => isModuleRequest(mutated))) return undefined;
  let smallest = path.length - 1;
  while (smallest - 1 > outermost && isParentBetterSite(path, smallest, context)) smallest--;
  for (let depth = smallest; depth > outermost; depth--) {
    const found =
      createExpressionSwitch(path, depth, context) ??
      createBlockSwitch(path[depth] as NodePair, context) ??
      createBodySwitch(path, depth, context);
    if (found) return { ...found, depth };
  }
  return undefined;
}

export function isLiteralSwap(path: NodePair[]): boolean {
  const last = path.at(-1);
  return (
    Boolean(last && isLiteral(last.original) && isLiteral(last.mutated)) &&
    !path.some(({ original }) => isDeferred(original))
  );
}
