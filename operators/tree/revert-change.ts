import { isInLogging, quote, type TreeMutation, type TreeNode } from 'diff-mutant/operator';
import { canRevertExpression, hasSameSignature, rejectMovedCode } from './reverts.js';
import { createExample, isInErrorMessage, type TreeRule, unwrapStatement } from './rule.js';

const maxExpressionSize = 60;
const isFragment = ({ kind, role }: TreeNode): boolean =>
  /content$|^escape|^interpolation|^format_|^token_tree|field_identifier|_list$|_clause$|specifier/.test(kind) ||
  /^(attribute|function|name|key|macro|field)$/.test(role);

/** A changed part of a string, a member or a macro is reverted with the whole. */
function findRevertedExpression(node: TreeNode): TreeNode | undefined {
  const isReplaced =
    node.change === 'added' ||
    node.isRelabeled ||
    (node.was !== undefined && node.was !== node.old) ||
    (node.is('literal', 'token_tree') && node.children.length !== node.old?.children.length);
  if (!isReplaced || node.parent?.isRelabeled || !node.was || node.category !== 'expression') return undefined;
  return node.closest((part) => !isFragment(part) && !part.parent?.is('literal', 'token_tree', 'interpolation'));
}

function* revertExpression(changed: TreeNode): Iterable<TreeMutation> {
  const node = findRevertedExpression(changed);
  const was = node?.was;
  if (
    !node ||
    !was ||
    node.is('function', 'type') ||
    was.size + node.size > maxExpressionSize ||
    isInErrorMessage(node)
  )
    return;
  if (
    node.category !== was.category ||
    !canRevertExpression(node, was) ||
    !node.closest((part) => part.is('function', 'assignment', 'declaration', 'statement'))
  )
    return;
  yield {
    claim: `${quote(node)} reverted to ${quote(was)}`,
    edit: node.replaceWith(was),
    filters: [rejectMovedCode([was], [node])],
  };
}

const isDefinition = (node: TreeNode): boolean =>
  node.is(
    'function',
    'type',
    'import',
    'declaration',
    'var_declaration',
    'const_declaration',
    'decorated_definition',
    'pass_statement',
    'labeled_statement',
  );

function* revertStatements(block: TreeNode): Iterable<TreeMutation> {
  const { isTyped, id } = block.grammar;
  const definition = block.closest((node) => node.is('function'));
  for (const { olds, news, previous, next } of block.gaps('items')) {
    const subject = olds.find(
      (old) =>
        !isDefinition(old) &&
        !isInLogging(old) &&
        !(
          old.children[0]?.child('left')?.binding?.id === old.children[0]?.child('left') &&
          old.children[0]?.is('assignment') &&
          news.length === 0
        ),
    );
    if (
      !subject ||
      [...olds, ...news, previous].some((item) => item?.is('attribute_item')) ||
      olds.some((old) => old.category !== 'statement')
    )
      continue;
    const leavesFunction = (nodes: TreeNode[]): boolean =>
      nodes.some((node) => node.findAll((part) => part.is('jump', 'try_expression')).length > 0);
    const endsBlock =
      !next &&
      (id === 'rust'
        ? [olds.at(-1), news.at(-1) ?? previous].some((last) => last && !last.text.endsWith(';'))
        : news.some((node) => unwrapStatement(node).is('jump')) && !olds.at(-1)?.is('jump'));
    const declaresName = olds.some(
      (old) =>
        old.is('declaration', 'var_declaration') &&
        old.findAll(
          ({ binding }) =>
            binding &&
            old.contains(binding.id) &&
            (binding.references.length === 0 ||
              binding.id.current ||
              binding.references.some((name) => !olds.some((other) => other.contains(name)))),
        ).length > 0,
    );
    if (isTyped && (endsBlock || declaresName || (leavesFunction(olds) && !hasSameSignature(definition)))) continue;
    const [first] = news;
    yield {
      claim: first ? `${quote(first)} reverted to ${quote(subject)}` : `Deleted statement restored: ${quote(subject)}`,
      edit: { parent: block, nodes: news, pieces: olds, previous },
      unlessProbed: olds.every(({ current }) => current) ? first : undefined,
      rank: first ? 85 : 70,
      filters: [rejectMovedCode(olds, news)],
    };
  }
}

/** For a rewrite whose parts cannot be reverted one by one. */
function* revertBody(definition: TreeNode): Iterable<TreeMutation> {
  const [body, oldBody] = [definition.child('body'), definition.old?.child('body')];
  if (!body || !oldBody || body.change === 'same' || !hasSameSignature(definition)) return;
  const listChanges = (node: TreeNode, isOld: boolean): TreeNode[] =>
    node.findAll(
      (part) =>
        (isOld ? !part.current : part.change === 'added' || part.isRelabeled) &&
        !isInErrorMessage(part) &&
        !isInLogging(part),
    );
  const parameterCounts = [definition, definition.old].map((node) => node?.list('parameters').length);
  const isReordered =
    body.findAll(
      (node) =>
        node.is('block') && node.gaps('items').some(({ olds }) => olds.some(({ current }) => current?.parent === node)),
    ).length > 0;
  if (listChanges(body, false).length + listChanges(oldBody, true).length === 0 && !isReordered) return;
  yield {
    claim: `All changes in ${definition.name}() reverted`,
    edit: body.replaceWith(oldBody),
    unlessProbed: body,
    rank: parameterCounts[0] === parameterCounts[1] ? 60 : 45,
    filters: [rejectMovedCode([oldBody], [body])],
  };
}

export default {
  *mutateTree(node) {
    yield* revertExpression(node);
    if (node.old && node.is('block', 'case')) yield* revertStatements(node);
    if (node.old && node.is('function') && node.name) yield* revertBody(node);
  },
  examples: [
    createExample('Python', 'an edited operator', 'def fee(total):\n    return 0 if total «>¦>=¦>» 100 else 5\n'),
    createExample('Python', 'a renamed variable is no change', 'def fee(«t¦total»):\n    return «t¦total» // 10\n'),
    createExample(
      'Go',
      'a deleted statement, with the current names',
      'func stop(«s¦conn¦conn» *Conn) {\n«\ts.Flush()\n¦¦\tconn.Flush()\n»\t«s¦conn¦conn».Close()\n}\n',
    ),
    createExample(
      'Rust',
      'tests are not mutated',
      'fn fee() -> u8 { «5¦7¦5» }\n#[cfg(test)]\nmod tests { fn check() { assert_eq!(fee(), «5¦7¦7»); } }\n',
    ),
  ],
} satisfies TreeRule;
