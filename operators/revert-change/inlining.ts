import { type Code, defineFilter, getConstantValue } from 'diff-mutant/operator';
import type { RevertStep } from './revert-steps.js';

/** Whether the old code read removed constants, and the new code reads every input of those constants. */
function readsInputsDirectly({ oldItems, newItems }: RevertStep): boolean {
  const isRead = ({ label }: Code): boolean => newItems.some((item) => item.find((code) => code.path === label));
  const getRemovedValue = (use: Code): Code | undefined =>
    use.binding?.id.current || oldItems.some((old) => old.contains(use.binding?.id))
      ? undefined
      : getConstantValue(use);
  const isInlined = (value: Code): boolean => {
    const inputs = value.findAll(({ binding }) => binding && !value.contains(binding.id));
    return inputs.length > 0 && inputs.every(isRead);
  };
  const removedValues = oldItems
    .flatMap((old) => old.findAll(getRemovedValue))
    .map((use) => getRemovedValue(use) as Code);
  return removedValues.length > 0 && removedValues.every(isInlined);
}

/** Whether the steps only inline variables. Replacing a variable with its bare input does not count. */
export const rejectInlining = defineFilter(
  'inlined-variable',
  'The change only inlines a variable.',
  (steps: RevertStep[]) => {
    const uses = steps.filter(({ oldItems }) => !oldItems.every((old) => old.is('VariableDeclaration')));
    return uses.every(readsInputsDirectly) && uses.some(({ newItems }) => newItems.some((item) => !item.path));
  },
);
