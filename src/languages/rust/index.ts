import { createTreeLanguage } from '../tree-sitter/language.js';
import type { Grammar, TreeNode } from '../tree-sitter/tree-node.js';

const testAttributePattern = /#\[(\w+::)*(test|rstest|bench)\b|#\[cfg\((all\()?test\b/;

const inertAttributePattern =
  /^#!?\[(doc|allow|warn|deny|expect|inline|cold|must_use|deprecated|rustfmt|cfg_attr\(docs)/;

function findDeclaration(name: TreeNode): TreeNode | undefined {
  if (name.role === 'name')
    return name.parent?.is('function', 'type', 'declaration')
      ? name.parent
      : name.is('shorthand_field_identifier')
        ? findPatternOwner(name)
        : undefined;
  // A capitalised name in a pattern is a variant or a constant.
  return /^[a-z_]/.test(name.label) && name.role !== 'condition' ? findPatternOwner(name) : undefined;
}

function findPatternOwner(name: TreeNode): TreeNode | undefined {
  const pattern = name.closest(({ parent }) => !parent?.kind.endsWith('_pattern'));
  if (pattern?.role === 'parameters') return pattern;
  return pattern?.role === 'pattern' ? pattern.parent : undefined;
}

function getZeroValue(type = ''): string | undefined {
  if (/^[iu](\d+|size)$/.test(type)) return '0';
  if (/^(Option|Vec)<|^String$/.test(type)) return type.startsWith('O') ? 'None' : 'Default::default()';
  return { bool: 'false', '&str': '""', f32: '0.0', f64: '0.0' }[type];
}

const grammar: Grammar = {
  id: 'rust',
  isTyped: true,
  constructs: {
    assignment: 'assignment_expression compound_assignment_expr',
    block: 'block',
    call: 'call_expression',
    case: 'match_arm',
    declaration: 'let_declaration const_item static_item',
    entry: 'field_initializer shorthand_field_initializer',
    function: 'function_item closure_expression',
    if: 'if_expression',
    import: 'use_declaration',
    jump: 'return_expression break_expression continue_expression',
    literal: 'integer_literal float_literal char_literal string_literal raw_string_literal boolean_literal',
    loop: 'for_expression while_expression loop_expression',
    member: 'field_expression',
    name: 'identifier type_identifier shorthand_field_identifier',
    parameter: 'parameter',
    statement: 'expression_statement',
    type: 'struct_item enum_item trait_item impl_item mod_item type_item',
  },
  transparentKinds: {
    parenthesized_expression: 'single',
    arguments: 'list',
    parameters: 'list',
    closure_parameters: 'list',
  },
  positionalRoles: { return_expression: ['value'], try_expression: ['value'] },
  scopeKinds: [
    'block',
    'function_item',
    'closure_expression',
    'if_expression',
    'while_expression',
    'for_expression',
    'match_arm',
    'mod_item',
  ],
  keywords: { true: 'true', false: 'false', not: '!' },
  loggingPattern: /^((log|tracing)::)?(trace|debug|info|warn|error|event|dbg|debug_assert\w*)$/,
  abortPattern: /^(panic|unreachable|unimplemented|todo|(anyhow::)?bail|(std::)?process::exit)$/,
  transformPattern: /^(std::)?cmp::(min|max)$/,
  stepPattern:
    /^(trim(_start|_end)?(_matches)?|abs|min|max|clamp|saturating_(add|sub|mul)|round|floor|ceil|or|or_else)$/,
  isOmitted: (node, attributes) =>
    testAttributePattern.test(attributes) ||
    node.is('visibility_modifier') ||
    (node.kind.endsWith('attribute_item') &&
      (testAttributePattern.test(node.text) || inertAttributePattern.test(node.text))),
  findDeclaration,
  listImportedNames: (declaration) =>
    declaration
      .findAll((node) => node.is('name') && node.role !== 'path' && node.parent?.role !== 'path')
      .map(({ label }) => label),
  getZeroValue,
};

export const rustLanguage = createTreeLanguage(grammar, /\.rs$/);
