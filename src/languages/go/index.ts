import type { TextEdit } from '../../core/text.js';
import type { Language } from '../../syntax/language.js';
import { createTreeLanguage } from '../tree-sitter/language.js';
import type { TreeParser } from '../tree-sitter/parse-tree.js';
import type { Grammar, TreeBinding, TreeNode } from '../tree-sitter/tree-node.js';
import { instrumentGo } from './instrument.js';

function findDeclaration(name: TreeNode): TreeNode | undefined {
  const target = name.parent?.is('expression_list') ? name.parent : name;
  const { parent, role } = target;
  const isBound =
    role === 'alias' ||
    (role === 'name' && parent?.is('declaration', 'parameter', 'function_declaration', 'type')) ||
    (role === 'left' && parent?.label.includes(':='));
  return isBound ? parent : undefined;
}

/** Go rejects an import or a local variable that nothing reads. */
function keepUnusedBinding({ name, id, declaration, scope }: TreeBinding): TextEdit | false | undefined {
  if (id.is('import')) return { start: id.start, end: id.end, text: `_ ${id.child('path')?.text}` };
  if (!scope.parent || declaration.is('parameter', 'const_spec', 'type')) return undefined;
  const statement = declaration.closest(({ category }) => category === 'statement');
  const isOwnStatement = statement === declaration || statement?.is('var_declaration');
  if (statement && isOwnStatement)
    return { start: statement.start, end: statement.end, text: `${statement.text}; _ = ${name}` };
  const body = scope.child('body') ?? scope.child('consequence');
  return body ? { start: body.start, end: body.start + 1, text: `{ _ = ${name};` } : false;
}

/** By convention, a package is named by the last element of its path, without a version or a `go` affix. */
function listImportedNames(specification: TreeNode): string[] {
  const name =
    specification.child('name')?.text ??
    /([\w-]+?)(?:[./]v\d+|[.-]go)?"$/.exec(specification.text)?.[1]?.replace(/^go-/, '');
  return name && /^[a-z]\w*$/i.test(name) ? [name] : [];
}

function getZeroValue(type = ''): string | undefined {
  if (/^(u?int\d*|float\d+|byte|rune|time\.Duration)$/.test(type)) return '0';
  if (/^(\*|\[\]|map\[|func\(|chan |error$|any$)/.test(type)) return 'nil';
  return { bool: 'false', string: '""' }[type];
}

const grammar: Grammar = {
  id: 'go',
  isTyped: true,
  constructs: {
    assignment: 'assignment_statement',
    block: 'block',
    call: 'call_expression',
    case: 'expression_case type_case default_case communication_case',
    declaration: 'short_var_declaration var_spec const_spec',
    entry: 'keyed_element',
    function: 'function_declaration method_declaration func_literal',
    if: 'if_statement',
    import: 'import_spec',
    jump: 'return_statement break_statement continue_statement goto_statement',
    literal: 'int_literal float_literal rune_literal interpreted_string_literal raw_string_literal true false nil',
    loop: 'for_statement',
    member: 'selector_expression',
    name: 'identifier package_identifier type_identifier',
    parameter: 'parameter_declaration variadic_parameter_declaration',
    statement: 'expression_statement defer_statement go_statement inc_statement dec_statement send_statement',
    type: 'type_spec',
  },
  transparentKinds: {
    parenthesized_expression: 'single',
    expression_list: 'single',
    literal_element: 'single',
    argument_list: 'list',
    parameter_list: 'list',
    statement_list: 'list',
  },
  positionalRoles: { return_statement: ['value'] },
  scopeKinds: [
    'block',
    'function_declaration',
    'method_declaration',
    'func_literal',
    'if_statement',
    'for_statement',
    'expression_switch_statement',
    'type_switch_statement',
    'expression_case',
    'type_case',
    'default_case',
    'communication_case',
  ],
  keywords: { true: 'true', false: 'false', not: '!' },
  loggingPattern:
    /(^|\.)([a-z]?log|logger|logrus|zap)(\(\))?\.(.*\.)?(Print|Debug|Info|Warn|Error|Trace|Log|Msg)\w*$/is,
  abortPattern: /^(panic|os\.Exit)$|\.(Fatal|Panic)\w*$/,
  transformPattern:
    /^((strings|bytes)\.(Trim\w*|To[A-Z]\w+|Replace(All)?|Clone)|(file)?path\.(Clean|ToSlash|FromSlash)|html\.\w+String|url\.\w+Escape|regexp\.QuoteMeta|strconv\.Quote|(slices|maps)\.(Clone|Compact)|math\.(Abs|Round|Floor|Ceil|Min|Max)|min|max)$/,
  stepPattern: /^(UTC|Local|Clone)$/,
  isOmitted: (node) => node.is('package_clause'),
  findDeclaration,
  listImportedNames,
  getZeroValue,
  keepUnusedBinding,
};

let parseTree: TreeParser | undefined;

export const goLanguage: Language = {
  ...createTreeLanguage(grammar, /\.go$/),
  async loadInstrumenter() {
    parseTree ??= await (await import('../tree-sitter/parse-tree.js')).loadParser(grammar);
  },
  instrumentFile: ({ name, index, text }, requests) =>
    parseTree && instrumentGo(parseTree(name, text), index, requests),
};
