import { type Code, defineFilter } from 'diff-mutant/operator';
import { isConstant } from '../shared/values.js';

export function isVersion(code: Code): boolean {
  const hasVersionName = (ancestor: Code): boolean => /(^|\.)_*version_*$/i.test(ancestor.head ?? '');
  const isData = (ancestor: Code): boolean => ancestor.is('ArrayExpression', 'ObjectExpression', 'ObjectProperty');
  const owner = isConstant(code)
    ? code.parent?.closest((ancestor) => hasVersionName(ancestor) || !isData(ancestor))
    : undefined;
  return !!owner?.is('VariableDeclarator', 'ObjectProperty', 'AssignmentExpression') && hasVersionName(owner);
}

function isInErrorArgument(code: Code): boolean {
  const argument = code.closest(
    ({ role, parent, category }) =>
      (role === 'arguments' && /Error$/.test(parent?.head ?? '')) || category === 'statement',
  );
  const isString = (ancestor: Code): boolean => ancestor.is('StringLiteral', 'TemplateLiteral', 'BinaryExpression');
  return argument?.role === 'arguments' && argument.contains(code.closest(isString));
}

/** Whether `code` is part of an error's message, or of a variable that is used only there. */
export function isErrorMessage(code: Code): boolean {
  const owner = code.closest(({ kind, category }) => kind === 'VariableDeclarator' || category !== 'expression');
  const uses = owner?.is('VariableDeclarator') ? (owner.child('id')?.binding?.references ?? []) : [];
  return isInErrorArgument(code) || (uses.length > 0 && uses.every(isInErrorArgument));
}

/** Whether `code` is part of a list of class names, or of a JSX prop that does not affect behaviour. */
export function isStyling(code: Code): boolean {
  const isClassNameCall = (ancestor: Code): boolean =>
    ancestor.kind === 'CallExpression' && /^(clsx|classNames|classnames|cn|cx|twMerge)$/.test(ancestor.head ?? '');
  if (code.closest(isClassNameCall)) return true;
  const prop = code.closest(({ kind, category }) => kind === 'JSXAttribute' || category !== 'expression');
  return !!prop?.is('JSXAttribute') && /^(className|class|style|sx|css|key|data-test[\w-]*)$/.test(prop.head ?? '');
}

export const rejectVersion = defineFilter('version-number', 'A version number changes with every release.', isVersion);
export const rejectErrorMessage = defineFilter(
  'error-message',
  'The code only affects the text of an error.',
  isErrorMessage,
);
export const rejectStyling = defineFilter('styling', 'The code only affects styling.', isStyling);
