import { type Example, getCalleeText, type Operator, type TreeNode } from 'diff-mutant/operator';

/** The part of an operator that Python, Go and Rust share. */
export type TreeRule = Required<Pick<Operator, 'mutateTree' | 'examples'>>;

export const addTreeRule = (operator: Operator, rule: TreeRule | undefined): Operator =>
  rule ? { ...operator, ...rule, examples: [...operator.examples, ...rule.examples] } : operator;

const extensions = { Python: 'py', Go: 'go', Rust: 'rs' };

/** `template` has `«old¦new¦mutant¦…»` where its versions differ. */
export function createExample(language: keyof typeof extensions, title: string, template: string): Example {
  const [, choices = ''] = /«(.*?)»/s.exec(template) ?? [];
  const [before, after, ...mutants] = choices
    .split('¦')
    .map((_, index) => template.replace(/«(.*?)»/gs, (_match, part: string) => part.split('¦')[index] ?? ''));
  return {
    title: `${language}: ${title}`,
    file: `example.${extensions[language]}`,
    before,
    after: after ?? '',
    mutants,
  };
}

/** Returns the expression of a statement that holds one, or else the statement. */
export const unwrapStatement = (node: TreeNode): TreeNode =>
  (node.is('expression_statement') && node.children[0]) || node;

export function isAbort(statement: TreeNode): boolean {
  const node = unwrapStatement(statement);
  return (
    node.is('raise_statement') ||
    (node.is('call', 'macro_invocation') && node.grammar.abortPattern.test(getCalleeText(node)))
  );
}

/** A guard is an `if` without another branch, whose body leaves the function or the loop. */
export function isGuard(node: TreeNode): boolean {
  const last =
    node.is('if') && !node.child('alternative') && !node.is('elif_clause')
      ? node.child('consequence')?.children.at(-1)
      : undefined;
  return last !== undefined && (unwrapStatement(last).is('jump') || isAbort(last));
}

/** Returns the condition of `node` if the diff changed it, and a constant can stand for it. */
export function getChangedCondition(node: TreeNode): TreeNode | undefined {
  const condition = node.child('condition');
  const bindsName = condition?.findAll((part) => part.is('let_condition', 'named_expression')).length;
  return condition?.change === 'same' || bindsName || condition?.is('literal') ? undefined : condition;
}

/** For a new `x = f(x)`, removing the statement is the same as bypassing the call. */
export function isNewReassignment(call: TreeNode): boolean {
  const target =
    call.parent?.is('assignment') && call.parent.change === 'added' ? call.parent.child('left') : undefined;
  return (
    target !== undefined &&
    [call.child('arguments'), getMethodCall(call)?.receiver].some((value) => value?.text === target.text)
  );
}

export function getMethodCall(node: TreeNode): { receiver: TreeNode; name: string } | undefined {
  const callee = node.is('call') ? node.child('function') : undefined;
  const [receiver, name] = callee?.is('member') ? callee.children : [];
  return receiver && name && !receiver.binding?.id.is('import') ? { receiver, name: name.text } : undefined;
}

/** Whether `node` is part of the text of an error, which tests rarely compare in full. */
export function isInErrorMessage(node: TreeNode): boolean {
  const isMessage = (part: TreeNode): boolean =>
    isAbort(part) ||
    (part.is('call', 'macro_invocation') &&
      /(^errors\.New|Errorf|Error|Exception|Warning|\.expect|context|anyhow|warn)$/.test(getCalleeText(part)));
  const owner = node.parent?.closest((part) => isMessage(part) || part.category !== 'expression');
  return owner !== undefined && isMessage(owner) && node.role !== 'function';
}
