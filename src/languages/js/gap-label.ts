import { quote } from '../../syntax/claims.js';
import type { Code } from './tree/code.js';

/** Returns the new branch that contains `target`. A branch that contains only another counts as one with it. */
function findNewBranch(target: Code): Code | undefined {
  const isNewBranch = (code: Code | undefined): boolean =>
    code?.change === 'added' && code.is('IfStatement', 'SwitchCase', 'CatchClause');
  let branch = target.closest((code) => isNewBranch(code) || code.name !== undefined);
  if (target.closest((code) => code === branch || code.role === 'alternate')?.role === 'alternate') return undefined;
  while (
    branch?.parent?.role === 'consequent' &&
    branch.parent.children.length === 1 &&
    isNewBranch(branch.parent.parent)
  ) {
    branch = branch.parent.parent;
  }
  return isNewBranch(branch) ? branch : undefined;
}

/** Gives one label to the mutants that one missing test would explain: those of one new branch or one condition. */
export function createGapLabeler(): (target: Code) => string | undefined {
  const labels = new Map<Code, string>();
  const labelCounts = new Map<string, number>();
  return (target) => {
    const owner =
      findNewBranch(target) ?? target.closest((code) => code.role === 'test' || code.category === 'statement');
    if (!owner || (owner.category === 'statement' && !owner.is('IfStatement', 'SwitchCase'))) return undefined;
    const subject = owner.role === 'test' ? owner : owner.child('test');
    const branch = subject?.parent ?? owner;
    return labels.getOrInsertComputed(branch, () => {
      const functionName = owner.closest((code) => code.name)?.name;
      const label = `the ${subject ? quote(subject) : owner.is('CatchClause') ? '`catch`' : '`default`'} branch${functionName ? ` in ${functionName}` : ''}`;
      const count = (labelCounts.get(label) ?? 0) + 1;
      labelCounts.set(label, count);
      return count === 1 ? label : `${label} (${count})`;
    });
  };
}
