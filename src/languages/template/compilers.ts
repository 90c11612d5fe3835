import { createRequire } from 'node:module';
import type { Span } from '../../syntax/syntax-node.js';
import type { TemplateSite } from './sites.js';

/** A node of either compiler's syntax tree. */
interface TemplateNode extends Partial<Span> {
  type: string | number;
  name?: string;
  loc?: { start: { offset: number }; end: { offset: number } };
  exp?: TemplateNode;
  arg?: { content?: string };
  forParseResult?: { source: TemplateNode };
  expression?: TemplateNode;
  value?: unknown;
}

type SiteLocation = Omit<TemplateSite, 'text'>;

function collectSites(value: unknown, listSites: (node: TemplateNode) => SiteLocation[]): SiteLocation[] {
  if (Array.isArray(value)) return value.flatMap((item) => collectSites(item, listSites));
  if (typeof value !== 'object' || value === null) return [];
  const {
    children,
    props,
    attributes,
    else: elseBlock,
    pending,
    then,
    catch: catchBlock,
  } = value as Record<string, unknown>;
  return [
    ...listSites(value as TemplateNode),
    ...collectSites([props, attributes, children, elseBlock, pending, then, catchBlock], listSites),
  ];
}

const vueTypes = { interpolation: 5, directive: 7 };

function listVueSites({ type, name = '', loc, exp, arg, forParseResult }: TemplateNode): SiteLocation[] {
  const locate = (kind: TemplateSite['kind'], range: TemplateNode['loc'], attribute?: string): SiteLocation[] =>
    range ? [{ kind, start: range.start.offset, end: range.end.offset, name: attribute }] : [];
  if (type === vueTypes.interpolation) return locate('interpolation', loc);
  if (type !== vueTypes.directive || /^(else|slot|pre|once|cloak|memo)$/.test(name)) return [];
  if (/^(if|else-if|show)$/.test(name)) return locate('condition', exp?.loc);
  return name === 'for' ? locate('loop', forParseResult?.source.loc) : locate('attribute', loc, arg?.content ?? name);
}

function listSvelteSites(node: TemplateNode): SiteLocation[] {
  const { type, name, expression, value } = node;
  const locate = (kind: TemplateSite['kind'], { start = 0, end = 0 }: Partial<Span> = {}): SiteLocation[] => [
    { kind, start, end, name },
  ];
  if (type === 'IfBlock') return locate('condition', expression);
  if (type === 'EachBlock') return locate('loop', expression);
  if (type === 'MustacheTag' || type === 'RawMustacheTag') return locate('interpolation', node);
  const isBound =
    type === 'Attribute' && Array.isArray(value) && value.some((part: TemplateNode) => part.type !== 'Text');
  return isBound || /^(EventHandler|Binding|Action)$/.test(String(type)) ? locate('attribute', node) : [];
}

/** Parses a template with the compiler that the component at the absolute path `file` resolves. Throws if there is none. */
export function parseTemplate(file: string, text: string): TemplateSite[] {
  const require = createRequire(file);
  // Both compilers count offsets without a byte-order mark.
  const offset = Number(text.startsWith('\uFEFF'));
  let sites: SiteLocation[];
  if (file.endsWith('.vue')) {
    const { descriptor, errors } = require('vue/compiler-sfc').parse(text.slice(offset), { sourceMap: false });
    if (errors.length > 0 || (descriptor.template && (!descriptor.template.ast || descriptor.template.lang)))
      throw errors[0] ?? new Error('It is not HTML.');
    sites = collectSites(descriptor.template?.ast, listVueSites);
  } else sites = collectSites(require('svelte/compiler').parse(text.slice(offset)).html, listSvelteSites);
  return sites.map((site) => {
    const [start, end] = [site.start + offset, site.end + offset];
    return { ...site, start, end, text: text.slice(start, end) };
  });
}
