import type { Language } from '../../syntax/language.js';
import { createTreeLanguage } from '../tree-sitter/language.js';
import type { Grammar, TreeNode } from '../tree-sitter/tree-node.js';
import { instrumentPython } from './instrument.js';

const patternKinds = [
  'pattern_list',
  'tuple_pattern',
  'list_pattern',
  'list_splat_pattern',
  'dictionary_splat_pattern',
  'as_pattern_target',
  'typed_parameter',
];

function findDeclaration(name: TreeNode): TreeNode | undefined {
  const target = name.closest(({ parent }) => !parent?.is(...patternKinds));
  const parent = target?.parent;
  if (!target || !parent) return undefined;
  if (target.role === 'parameters') return target;
  const isBound =
    target.role === 'alias' ||
    (target.role === 'name' && !parent.is('keyword_argument')) ||
    (target.role === 'left' && (parent.kind === 'assignment' || parent.is('for_statement', 'for_in_clause'))) ||
    (parent.is('dotted_name') && parent.children.length === 1 && parent.parent?.is('case_pattern', 'keyword_pattern'));
  return isBound ? parent : undefined;
}

const grammar: Grammar = {
  id: 'python',
  isTyped: false,
  constructs: {
    arithmetic: 'binary_operator',
    assignment: 'assignment augmented_assignment',
    block: 'block',
    call: 'call',
    case: 'case_clause',
    comparison: 'comparison_operator',
    entry: 'pair keyword_argument',
    function: 'function_definition lambda',
    if: 'if_statement elif_clause conditional_expression',
    import: 'import_statement import_from_statement future_import_statement',
    jump: 'return_statement raise_statement break_statement continue_statement',
    literal: 'integer float string concatenated_string true false none',
    logical: 'boolean_operator',
    loop: 'for_statement while_statement',
    member: 'attribute',
    name: 'identifier',
    not: 'not_operator',
    parameter: 'default_parameter typed_default_parameter typed_parameter',
    statement: 'expression_statement delete_statement',
    type: 'class_definition',
  },
  transparentKinds: {
    parenthesized_expression: 'single',
    argument_list: 'list',
    parameters: 'list',
    lambda_parameters: 'list',
  },
  positionalRoles: {
    comparison_operator: ['left', 'right'],
    conditional_expression: ['consequence', 'condition', 'alternative'],
    if_clause: ['condition'],
    return_statement: ['value'],
  },
  scopeKinds: [
    'function_definition',
    'lambda',
    'class_definition',
    'list_comprehension',
    'set_comprehension',
    'dictionary_comprehension',
    'generator_expression',
  ],
  keywords: { true: 'True', false: 'False', not: 'not ' },
  loggingPattern: /(^|\.)_*(log|logger|logging)\.(debug|info|warn|warning|error|exception|critical|log)$/i,
  abortPattern: /^(sys\.exit|exit|os\._exit)$/,
  transformPattern:
    /(^|\.)(escape|unescape|quote(_plus)?|unquote|normpath|abspath|realpath|expanduser|dedent|copy|deepcopy)$|^(sorted|reversed|abs|round|min|max)$/,
  stepPattern:
    /^([lr]?strip|lower|upper|casefold|replace|copy|removeprefix|removesuffix|resolve|expanduser|distinct|order_by)$/,
  isOmitted: (node) =>
    node.is('type', 'string_end', 'type_alias_statement') && !node.is('class_definition')
      ? true
      : (node.is('string_start') && !/b/i.test(node.text)) ||
        (node.is('expression_statement') &&
          node.children.every(
            (child) =>
              child.is('string', 'ellipsis') ||
              child.head === '__all__' ||
              (child.is('assignment') && !child.child('right')),
          )) ||
        (node.is('if_statement') &&
          /^((\w+\.)?TYPE_CHECKING|__name__ == .__main__.)$/.test(node.child('condition')?.text ?? '')),
  findDeclaration,
  listImportedNames: (declaration) =>
    declaration.list('name').map((name) => (name.child('alias') ?? name.children[0] ?? name).text),
  getZeroValue: () => 'None',
};

export const pythonLanguage: Language = { ...createTreeLanguage(grammar, /\.py$/), instrumentFile: instrumentPython };
