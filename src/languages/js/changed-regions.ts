import type { ChangedRegion } from '../../syntax/language.js';
import { copySpan, type Span } from '../../syntax/syntax-node.js';
import { getRequiredModule } from './modules/imports.js';
import type { Code } from './tree/code.js';

function isDeclarationOrExport(statement: Code): boolean {
  if (/^(Import|Export(Named|All)|TSImport)/.test(statement.kind) || statement.is('Class')) return true;
  const isDefinition = (value: Code | undefined): boolean =>
    !value || value.is('Function', 'Class') || getRequiredModule(value.child('object') ?? value) !== undefined;
  if (statement.is('VariableDeclaration')) return statement.children.every((item) => isDefinition(item.child('init')));
  return (
    /^(module\.)?exports\b/.test(statement.head ?? '') ||
    (statement.is('ExportDefaultDeclaration') && !!statement.children[0]?.path)
  );
}

/** Whether the node itself changed, as opposed to a descendant, the order of declarations or their form. */
function hasOwnChange(code: Code): boolean {
  if (
    code.is('Function', 'Class', 'ClassBody') ||
    code.role === 'id' ||
    code.role === 'params' ||
    (code.parent?.is('Function') && code.role === 'key')
  )
    return false;
  if (code.change === 'added') return code.category !== 'block' && !code.is('VariableDeclarator');
  if (code.isRelabeled || code.change === 'same') return true;
  const isRemoved = (child: Code): boolean =>
    !child.current &&
    child.category !== 'function' &&
    !(child.category === 'statement' && (isDeclarationOrExport(child) || child.is('VariableDeclaration')));
  const isReplaced = (child: Code): boolean =>
    !child.isListItem && child.was !== child.old && child.category === 'expression';
  const isReordered =
    !code.is('Program') &&
    code
      .gaps(code.category === 'block' ? 'body' : 'arguments')
      .some(({ news }) => news.some((item) => item.old && !item.is('VariableDeclaration', 'Function', 'Class')));
  return !!code.old?.children.some(isRemoved) || code.children.some(isReplaced) || isReordered;
}

/** Whether `code` imports a module only for its effects, or a name from another module than before. */
function isSignificantImport(code: Code): boolean {
  const isBareImport = code.is('ImportDeclaration') && code.list('specifiers').length === 0;
  const hasNewSource = code.is('ImportDeclaration') && code.old && code.child('source')?.change !== 'same';
  const getModule = (declaration: Code | undefined): string | undefined =>
    declaration?.child('source')?.label.replace(/^\..*\/|\.\w+$/g, '');
  // A name counts as renamed only if its declaration was matched across the two files.
  const followsMove = code.list('specifiers').every(({ old, text }) => old && old.text !== text);
  return (
    (isBareImport && !code.old) || (hasNewSource && !followsMove && getModule(code) !== getModule(code.old)) || false
  );
}

/** A statement with a body stands for its header, since the statements in its body are regions themselves. */
function getHeaderSpan(statement: Code): Span {
  const body = statement.find(
    (code) =>
      code !== statement &&
      (code.category === 'block' || code.category === 'statement') &&
      !code.parent?.is('Function'),
  );
  const block = body ?? statement.find((code) => code.category === 'block' && !code.isImplicit);
  const header = statement.source.text.slice(
    statement.start,
    block && block.start > statement.start ? block.start : statement.end,
  );
  return { start: statement.start, end: statement.start + header.trimEnd().length };
}

const isComputation = (code: Code): boolean =>
  code.is('BinaryExpression', 'LogicalExpression', 'ConditionalExpression') ||
  (code.is('CallExpression') &&
    code.role !== 'object' &&
    code.list('arguments').some((argument) => !argument.is('Function')));

function createStatementRegion(code: Code): ChangedRegion | undefined {
  if (code.category === 'block') {
    const difference = code.gaps('body')[0];
    return {
      ...getHeaderSpan(difference?.news[0] ?? difference?.next ?? difference?.previous ?? code),
      scope: copySpan(code),
    };
  }
  const owner =
    code.closest((ancestor) => ancestor.category === 'statement' || !!ancestor.parent?.is('ClassBody')) ?? code;
  const isDefinitionPart = code.closest(
    (ancestor) => ancestor.role === 'params' || ancestor.is('ClassProperty', 'Decorator'),
  );
  if (isDeclarationOrExport(owner) && !isDefinitionPart) return undefined;
  // A mutant of a new branch's condition also covers the statements in the branch, though not what they compute.
  const branch = owner.parent?.closest(
    (ancestor) =>
      ancestor.is('Function') ||
      (ancestor.change === 'added' && ancestor.is('IfStatement', 'SwitchCase', 'TryStatement')),
  );
  const subject = code.closest((ancestor) => ancestor.is('Decorator')) ?? owner;
  return { ...getHeaderSpan(subject), scope: copySpan(branch && !branch.is('Function') ? branch : subject) };
}

/** Returns each changed statement, and each new computation in one. */
export function findChangedRegions(changes: Code[]): ChangedRegion[] {
  const regions: ChangedRegion[] = [];
  for (const code of changes) {
    if (isSignificantImport(code)) regions.push(copySpan(code));
    const region = hasOwnChange(code) ? createStatementRegion(code) : undefined;
    if (!region) continue;
    if (regions.at(-1)?.start !== region.start) regions.push(region);
    const isNewComputation =
      (!code.old || code.isRelabeled) && isComputation(code) && !code.enclosingStatement?.is('ThrowStatement');
    if (isNewComputation) regions.push({ ...getHeaderSpan(code), scope: copySpan(code) });
  }
  return regions;
}
