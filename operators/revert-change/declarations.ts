import {
  type Code,
  createLiteral,
  isAssignmentTarget,
  type Mutation,
  quote,
  remove,
  replace,
} from 'diff-mutant/operator';
import { isFalseOrNullish } from '../shared/values.js';

function getInitializer(declaration: Code | undefined): Code | undefined {
  return declaration?.child('init') ?? declaration?.child('value');
}

function getClassBody(code: Code): Code | undefined {
  return code.closest((ancestor) => ancestor.is('ClassBody'));
}

/** Whether `old` is an unconditional assignment whose value is now the initializer of the variable or field. */
export function isMovedToInitializer(old: Code): boolean {
  const [target, value] = old.children[0]?.label === '=' ? old.children[0].children : [];
  const variable = target?.binding?.declaration;
  const isUnconditional = variable
    ? variable.parent?.parent === old.parent
    : old.parent?.parent?.name === 'constructor';
  if (!target || !isUnconditional) return false;
  const declaration = variable
    ? old.parent?.current?.findBinding(target.label)?.declaration
    : getClassBody(old)?.current?.children.find((field) => `this.${field.children[0]?.label}` === target.path);
  return getInitializer(declaration)?.hash === value?.hash && !getInitializer(declaration?.old);
}

function findFieldUses(body: Code | undefined, field: Code): Code[] {
  return body?.findAll((code) => code.is('MemberExpression') && code.lastName === field.children[0]?.label) ?? [];
}

/** Returns the old uses of a variable or field that was declared without an initializer. */
function findOldUses(declaration: Code): Code[] {
  if (getInitializer(declaration.old)) return [];
  if (!declaration.is('ClassProperty')) return declaration.old?.child('id')?.binding?.references ?? [];
  return findFieldUses(declaration.parent?.old, declaration);
}

function* revertInitializer(declaration: Code): Iterable<Mutation> {
  const value = getInitializer(declaration);
  if (!value?.isEntirelyNew || declaration.was !== declaration.old || isFalseOrNullish(value) || value.is('Function'))
    return;
  const uses = findOldUses(declaration);
  const isMoved = uses.some((use) => isAssignmentTarget(use) && !use.parent?.current);
  // A new field that its own class never reads exists for other code to read.
  const isExposed =
    declaration.is('ClassProperty') &&
    !declaration.old &&
    !!declaration.parent?.old &&
    findFieldUses(declaration.parent, declaration).length === 0;
  if ((uses.length === 0 && !isExposed) || isMoved) return;
  yield {
    claim: `The initial value ${quote(value)} of ${quote(declaration.children[0] as Code)} removed`,
    edit: replace(value, createLiteral(undefined)),
    // If the file has other mutants, a new initializer usually only satisfies the type checker.
    unlessProbed: declaration.source.root,
  };
}

function findUnusedKeys(pattern: Code, other: Code): Code[] {
  return pattern.children.filter(
    (entry) =>
      entry.child('value')?.binding?.references.length === 0 && !other.children.some(({ head }) => head === entry.head),
  );
}

/** A key next to `...rest` excludes its value from `rest`, even if nothing reads the key. */
function* revertRestExclusions(pattern: Code, oldPattern: Code): Iterable<Mutation> {
  const rest = pattern.children.at(-1);
  if (!rest?.is('RestElement') || rest.old?.parent !== oldPattern) return;
  for (const entry of findUnusedKeys(pattern, oldPattern)) {
    yield { claim: `${quote(entry)} no longer excluded from ${quote(rest)}`, edit: remove(entry) };
  }
  for (const old of findUnusedKeys(oldPattern, pattern)) {
    if (pattern.findBinding(old.child('value')?.label ?? '')) continue;
    yield { claim: `${quote(old)} excluded again from ${quote(rest)}`, edit: replace(rest, old, ', ', rest) };
  }
}

/** Reverts a new initializer, a changed exclusion from a rest pattern, or a new superclass. */
export function* revertDeclaration(code: Code): Iterable<Mutation> {
  if (code.is('VariableDeclarator')) yield* revertInitializer(code);
  if (code.is('ObjectPattern') && code.old) yield* revertRestExclusions(code, code.old);
  if (code.is('ClassBody'))
    for (const field of code.children.filter((member) => member.is('ClassProperty'))) yield* revertInitializer(field);
  const superClass =
    code.is('Class') && code.old && !code.old.child('superClass') ? code.child('superClass') : undefined;
  // With `Object` as the superclass, `super()` still works.
  if (superClass)
    yield { claim: `The superclass ${quote(superClass)} removed`, edit: replace(superClass, 'Object'), rank: 70 };
}
