import { type Binding, type Code, defineFilter } from 'diff-mutant/operator';

function getLiteralType(value: Code | undefined): string | undefined {
  return /^(String|Template|Numeric|Array|Object)(?=Literal|Expression)/
    .exec(value?.kind ?? '')?.[0]
    .replace('Template', 'String');
}

/** Whether `old` initializes or uses a variable whose initializer changed its type, as from a string to an array. */
function dependsOnOldType(old: Code): boolean {
  const hasNewType = ({ declaration }: Binding): boolean => {
    const [oldType, newType] = [declaration, declaration.current].map((variable) =>
      getLiteralType(variable?.child('init')),
    );
    return !!oldType && !!newType && oldType !== newType;
  };
  const isTypeDependent = (use: Code): boolean => use.role === 'object' || use.parent?.label === '+=';
  const declared = old.role === 'init' ? old.parent?.child('id')?.binding : undefined;
  if (declared)
    return (
      hasNewType(declared) && declared.references.some((use) => isTypeDependent(use) && use.parent?.change !== 'same')
    );
  return !!old.find(
    (use) => use.binding && isTypeDependent(use) && !old.contains(use.binding.id) && hasNewType(use.binding),
  );
}

/** Whether the value is now destructured and was not before, or the reverse. */
export function hasDestructuringChanged({ parent, role }: Code): boolean {
  if (!parent?.old || !parent.is('ForOfStatement', 'VariableDeclarator') || role === 'left') return false;
  const getPatternKind = (owner: Code): string | undefined =>
    owner.children[0]?.find((code) => code.is('ObjectPattern', 'ArrayPattern'))?.kind;
  return getPatternKind(parent) !== getPatternKind(parent.old);
}

function getEnclosingLoop(code: Code): Code | undefined {
  return code.closest(({ kind }) => /^(For|While|DoWhile)/.test(kind));
}

export const rejectChangedType = defineFilter(
  'changed-type',
  'The old code needs a variable to have its old type.',
  (oldItems: Code[]) => oldItems.some(dependsOnOldType),
);

export const rejectChangedDestructuring = defineFilter(
  'changed-destructuring',
  'The old value does not fit the current pattern.',
  hasDestructuringChanged,
);

export const rejectChangedJumpTarget = defineFilter(
  'changed-jump-target',
  'A `break` or `continue` in or after the old code would apply to another loop.',
  (oldItems: Code[], list: Code) => {
    const oldLoop = getEnclosingLoop(list.old as Code);
    const isLoopJump = (code: Code): boolean =>
      code.is('BreakStatement', 'ContinueStatement') && getEnclosingLoop(code) === oldLoop;
    return (
      oldLoop?.current !== getEnclosingLoop(list) &&
      [...oldItems, oldItems.at(-1)?.next].some((old) => old?.find(isLoopJump))
    );
  },
);
