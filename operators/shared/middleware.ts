import type { Code } from 'diff-mutant/operator';

const isPath = (code: Code | undefined): boolean =>
  !!code && (code.is('RegExpLiteral') || (code.is('StringLiteral', 'TemplateLiteral') && /^.[/*]/.test(code.text)));
const isFunctionLike = (code: Code): boolean =>
  code.is('Identifier', 'MemberExpression', 'CallExpression', 'Function', 'SpreadElement');

/** Matches `router.get('/path', …, handler)` and `router.route('/path').get(…, handler)`, as a statement. */
function isRoute(call: Code | undefined): boolean {
  const receiver = call?.is('CallExpression') ? call.child('callee')?.child('object') : undefined;
  const chain = call?.closest((code) => code.role !== 'object' && code.role !== 'callee');
  const hasPath =
    isPath(call?.child('arguments')) ||
    receiver?.find((code) => code.head === 'route' && isPath(code.child('arguments')));
  const isRegistration =
    chain?.parent?.is('ExpressionStatement', 'VariableDeclarator') && isFunctionLike(call?.children.at(-1) as Code);
  return (
    !!receiver &&
    !!hasPath &&
    !!isRegistration &&
    /^(get|post|put|patch|delete|del|head|options|all|use|on)$/.test(call?.head ?? '')
  );
}

/** Whether `code` is one of the functions that a request passes before its handler. The list still works without it. */
export function isMiddleware(code: Code): boolean {
  const { parent } = code;
  if (!parent || !code.isListItem || !isFunctionLike(code)) return false;
  if (code.role === 'arguments')
    return parent.parent?.is('Decorator') ? code.siblings.length > 1 : !!code.next && isRoute(parent);
  const hookName = parent.role === 'value' ? (parent.parent?.head ?? '') : '';
  return (
    code.role === 'elements' &&
    (isRoute(parent.parent) || /^(middlewares?|pre[A-Z]\w+|onRequest|before\w*|guards|canActivate)$/.test(hookName))
  );
}
