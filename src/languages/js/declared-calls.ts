import type { Function as FunctionNode, Node } from '@babel/types';
import type { DeclaredCall, SampleValue } from '../../core/declared-call.js';
import { tryParse } from './parser/parse-script.js';

/** Each takes another member of every union. The first omits what is optional. */
const variantCount = 4;
const maxDepth = 4;

const primitiveSamples: Record<string, SampleValue> = {
  TSStringKeyword: { kind: 'primitive', value: 'a' },
  TSNumberKeyword: { kind: 'primitive', value: 1 },
  TSBooleanKeyword: { kind: 'primitive', value: true },
  TSNullKeyword: { kind: 'code', text: 'null' },
  TSUndefinedKeyword: { kind: 'code', text: 'undefined' },
};

class Sampler {
  constructor(
    private readonly text: string,
    /** The file's own interfaces and type aliases. */
    private readonly types: Map<string, Node>,
    private readonly variant: number,
  ) {}

  /** Returns undefined if a required parameter has a type that cannot be sampled. */
  sampleArguments(parameters: Node[]): SampleValue[] | undefined {
    const args: SampleValue[] = [];
    for (const parameter of parameters) {
      const isOptional = parameter.type === 'AssignmentPattern' || ('optional' in parameter && parameter.optional);
      const value = this.#sampleType(parameter, 0);
      if (isOptional && (!value || this.variant === 0)) break;
      if (!value) return undefined;
      args.push(value);
    }
    return args;
  }

  #sampleType(node: Node | null | undefined, depth: number): SampleValue | undefined {
    if (!node || depth > maxDepth) return undefined;
    const sampleList = (element: Node | undefined): SampleValue | undefined => {
      const item = this.#sampleType(element, depth + 1);
      return item && { kind: 'array', items: [item] };
    };
    switch (node.type) {
      case 'AssignmentPattern':
        return this.#sampleType(node.left, depth) ?? this.#sampleType(node.right, depth);
      case 'StringLiteral':
      case 'NumericLiteral':
      case 'BooleanLiteral':
        return { kind: 'primitive', value: node.value };
      case 'TSLiteralType':
        return { kind: 'code', text: this.text.slice(node.start ?? 0, node.end ?? 0) };
      case 'TSUnionType':
        return this.#sampleType(node.types[this.variant % node.types.length], depth);
      case 'TSArrayType':
        return sampleList(node.elementType);
      case 'TSTypeLiteral':
        return this.#sampleMembers(node.members, depth + 1);
      case 'TSInterfaceDeclaration':
        return node.extends?.length ? undefined : this.#sampleMembers(node.body.body, depth + 1);
      case 'TSTypeReference': {
        const name = node.typeName.type === 'Identifier' ? node.typeName.name : '';
        if (name === 'Date') return { kind: 'code', text: `new Date("2024-0${this.variant + 1}-15T12:00:00Z")` };
        return name === 'Array'
          ? sampleList(node.typeArguments?.params[0])
          : this.#sampleType(this.types.get(name), depth + 1);
      }
      case 'RestElement':
        return undefined;
      default:
        return (
          primitiveSamples[node.type] ??
          ('typeAnnotation' in node ? this.#sampleType(node.typeAnnotation, depth) : undefined)
        );
    }
  }

  #sampleMembers(members: Node[], depth: number): SampleValue | undefined {
    const entries: [string, SampleValue][] = [];
    for (const member of members) {
      if (member.type !== 'TSPropertySignature' || member.key.type !== 'Identifier') return undefined;
      const value = this.#sampleType(member, depth);
      if (!value && !member.optional) return undefined;
      if (value && (!member.optional || this.variant > 0)) entries.push([member.key.name, value]);
    }
    return { kind: 'object', entries };
  }
}

function listFunctions(declaration: Node | null | undefined): [string, FunctionNode][] {
  if (declaration?.type === 'FunctionDeclaration' && declaration.id) return [[declaration.id.name, declaration]];
  return (declaration?.type === 'VariableDeclaration' ? declaration.declarations : []).flatMap(({ id, init }) =>
    id.type === 'Identifier' && (init?.type === 'ArrowFunctionExpression' || init?.type === 'FunctionExpression')
      ? [[id.name, init]]
      : [],
  );
}

/** Returns calls of each exported function whose parameters are plain data, by the types that the file declares. */
export function listDeclaredCalls(file: string, text: string): DeclaredCall[] {
  const statements: Node[] = (/\.[cm]?tsx?$/.test(file) && tryParse(file, text)?.program.body) || [];
  const exported = statements.flatMap((node) => (node.type === 'ExportNamedDeclaration' && node.declaration) || []);
  const types = new Map(
    [...statements, ...exported].flatMap((node) =>
      node.type === 'TSInterfaceDeclaration' || node.type === 'TSTypeAliasDeclaration'
        ? [[node.id.name, node] as const]
        : [],
    ),
  );
  const samplers = Array.from({ length: variantCount }, (_, variant) => new Sampler(text, types, variant));
  return exported.flatMap(listFunctions).flatMap(([exportName, { params, async }]) =>
    samplers.flatMap((sampler) => {
      const args = sampler.sampleArguments(params);
      return args ? { exportName, args, isAsync: Boolean(async) } : [];
    }),
  );
}
