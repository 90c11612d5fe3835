import type { Code } from 'diff-mutant/operator';

/** Whether `code` is in a named function, or a file, that did not exist before. */
export function isInNewFunction(code: Code): boolean {
  const owner = code.closest(({ kind, name }) => kind === 'Program' || (kind === 'Function' && name !== undefined));
  return owner?.change === 'added';
}

/** Returns the old form of `condition`, even if the enclosing statement changed its kind. */
export function getOldCondition(condition: Code): Code | undefined {
  return condition.was ?? (condition.change === 'same' ? condition.old : undefined);
}

export function isUnchangedCondition(condition: Code): boolean {
  return condition.change === 'same' && condition.old === getOldCondition(condition);
}
