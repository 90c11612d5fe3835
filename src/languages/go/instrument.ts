import {
  goReachFileSuffix,
  goSiteFileSuffix,
  goSitePrefix,
  type InstrumentedFile,
  type MutationSite,
  type SiteRequest,
} from '../../core/instrumentation.js';
import { applyEdits, type TextEdit } from '../../core/text.js';
import type { TreeNode } from '../tree-sitter/tree-node.js';

/** The switch is a file beside the test binary, so that it also holds in a test that starts the binary again. */
const createRuntime = (index: number, siteCount: number): string => `
//line mutant-runtime.go:1
var mutantOnce${index} mutantSync.Once
var mutantPath${index}, mutantActive${index} string
var mutantReaches${index} [${siteCount}]mutantSync.Once

func init() { mutantOnce${index}.Do(mutantLoad${index}) }

func mutantLoad${index}() {
	mutantPath${index}, _ = mutantOs.Executable()
	site, _ := mutantOs.ReadFile(mutantPath${index} + "${goSiteFileSuffix}")
	mutantActive${index} = string(site)
}

func mutantOn${index}(slot int, site string) bool {
	mutantOnce${index}.Do(mutantLoad${index})
	if mutantActive${index} == "" {
		mutantReaches${index}[slot].Do(func() {
			if file, err := mutantOs.OpenFile(mutantPath${index}+"${goReachFileSuffix}", mutantOs.O_APPEND|mutantOs.O_WRONLY, 0); err == nil {
				file.WriteString(site + "\\n")
				file.Close()
			}
		})
	}
	return mutantActive${index} == site
}
`;

/** Returns the call of the copy of `definition` that is named `name`. Undefined if a parameter has no name. */
function formatCall(definition: TreeNode, name: string): string | undefined {
  const listNames = (parameters: TreeNode[]): string[] =>
    parameters.flatMap((parameter) => {
      const names = parameter
        .list('name')
        .map(({ text }) => text + (parameter.kind.startsWith('variadic') ? '...' : ''));
      return names.length > 0 ? names : '_';
    });
  const [receiver] = listNames(definition.list('receiver'));
  const args = listNames(definition.list('parameters'));
  const typeArguments = listNames(definition.child('type_parameters')?.children ?? []);
  if ([receiver, ...args, ...typeArguments].some((argument) => /^_(\.\.\.)?$/.test(argument ?? ''))) return undefined;
  const call = `${receiver ? `${receiver}.` : ''}${name}${typeArguments.length > 0 ? `[${typeArguments}]` : ''}(${args.join(', ')})`;
  return definition.child('result') ? `return ${call}` : `${call}; return`;
}

/** Whether the real edit would compile as its copy does, which always has the original's imports. */
function keepsImports(root: TreeNode, edits: TextEdit[], bodyEdits: TextEdit[]): boolean {
  const mutatedText = applyEdits(root.source.text, edits);
  const otherEdits = edits.filter((edit) => !bodyEdits.includes(edit));
  return (
    root
      .findAll((node) => node.is('import'))
      .every((specification) => {
        const isBlanked = otherEdits.some(
          ({ start, text }) => start === specification.start && text === `_ ${specification.child('path')?.text}`,
        );
        const name = specification.binding?.name;
        const isUsed =
          name === undefined ||
          new RegExp(`^((?!//).)*\\b${name}\\.[A-Z]`, 'm').test(mutatedText) ||
          !root.source.text.includes(`${name}.`);
        return isUsed !== isBlanked;
      }) && otherEdits.every(({ text }) => text.startsWith('_ "'))
  );
}

/**
 * Gives each mutant a copy of its function, and makes the function itself choose between the copies. The original
 * runs as a copy too, so the baseline shows whether a test can notice the extra call.
 */
export function instrumentGo(root: TreeNode, index: number, requests: SiteRequest[]): InstrumentedFile {
  const { text } = root.source;
  const sites = new Map(
    requests.map(({ site }): [number, MutationSite] => [site, { kind: 'fixed', actsOnLoad: true }]),
  );
  const packageEnd = /^package \w+/m.exec(text);
  const edits: TextEdit[] = [];
  const additions: string[] = [];
  let slotCount = 0;
  for (const definition of root.children.filter((node) => node.is('function'))) {
    const [name, body] = [definition.child('name'), definition.child('body')];
    // Only a function that is deferred directly can recover.
    if (!name || !body || !formatCall(definition, '') || /\brecover\(/.test(body.text) || name.text === '_') continue;
    const getCopyName = (suffix: number | string): string => `mutant${index}_${definition.start}_${suffix}`;
    const branches: string[] = [];
    for (const { site, edits: siteEdits } of requests) {
      const bodyEdits = siteEdits.filter(({ start, end }) => body.start <= start && end <= body.end);
      if (bodyEdits.length === 0 || !keepsImports(root, siteEdits, bodyEdits)) continue;
      const copyEdits = [{ start: name.start, end: name.end, text: getCopyName(site) }, ...bodyEdits];
      const copy = applyEdits(text.slice(0, definition.end), copyEdits).slice(definition.start);
      if (/\brecover\(/.test(copy)) continue;
      additions.push(`//line ${goSitePrefix}${site}.go:1\n${copy}`);
      branches.push(`if mutantOn${index}(${slotCount++}, "${site}") { ${formatCall(definition, getCopyName(site))} }`);
      sites.set(site, { kind: 'value', actsOnLoad: false });
    }
    if (branches.length === 0) continue;
    edits.push({ start: name.start, end: name.end, text: getCopyName('original') });
    const statements = [...branches, formatCall(definition, getCopyName('original'))];
    additions.push(
      `//line mutant-runtime.go:1\n${text.slice(definition.start, body.start)}{\n${statements.join('\n')}\n}`,
    );
  }
  if (slotCount === 0 || !packageEnd) return { text, sites };
  const end = packageEnd.index + packageEnd[0].length;
  edits.push({ start: end, end, text: '; import (mutantOs "os"; mutantSync "sync")' });
  return { text: `${applyEdits(text, edits)}\n${additions.join('\n\n')}\n${createRuntime(index, slotCount)}`, sites };
}
