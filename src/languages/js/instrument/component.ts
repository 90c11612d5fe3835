/** The opening tag of the script that runs once, when the component's module loads. */
const moduleScriptPatterns = {
  vue: /^<script(?![^>]*\s(?:setup|src)\b)[^>]*>/m,
  svelte: /^<script[^>]*\s(?:module\b|context=["']module["'])[^>]*>/m,
};

/**
 * Adds only the probe for the file's load to a Vue or Svelte component.
 * Their compilers derive reactivity from the code's form, so a switch could change what the component does.
 */
export function instrumentComponent(name: string, text: string): string {
  const framework = name.endsWith('.vue') ? 'vue' : 'svelte';
  const probe = `;globalThis.process.__mutant__().loaded(${JSON.stringify(name).replaceAll('<', '\\x3c')});`;
  const pattern = moduleScriptPatterns[framework];
  if (pattern.test(text)) return text.replace(pattern, (tag) => tag + probe);
  if (framework === 'svelte') return `<script context="module">${probe}</script>${text}`;
  // Vue needs one language for both scripts, and a default export if there is no other script.
  const setupTag = /^<script[^>]*>/m.exec(text)?.[0];
  const language = /\slang=["']?\w+["']?/.exec(setupTag ?? '')?.[0] ?? '';
  return `${text}\n<script${language}>${probe}${setupTag ? '' : 'export default {};'}</script>\n`;
}
