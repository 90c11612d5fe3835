import { isUtf8 } from 'node:buffer';
import { isInside, listAncestors } from '../core/paths.js';
import { resolveRealPath } from './file-system.js';
import type { Layout, LayoutEntry } from './layout.js';

const maxRebasedBytes = 1 << 20;
/** pnpm's command shims and install state. */
const packageFilePattern = /\/(\.bin\/[^/]+|\.modules\.yaml|\.pnpm-workspace-state[^/]*)$/;
/** Scripts, and the files through which an editable install names its source directory. */
const pythonFilePattern = /\/(bin\/[^/]+|[^/]+\.(pth|egg-link)|[^/]*editable[^/]*\.py|direct_url\.json|pyvenv\.cfg)$/;

/** Returns true for a file into which an installer writes absolute paths. */
export function canHoldAbsolutePaths(file: string, { origin, size }: LayoutEntry): boolean {
  if (origin === 'project' || size > maxRebasedBytes) return false;
  // The substring test spares most installed files the slower pattern.
  return origin === 'python' ? pythonFilePattern.test(file) : file.includes('/.') && packageFilePattern.test(file);
}

const pathCharacter = String.raw`[^\s:;,"'()\[\]{}]`;

/** Maps paths on the user's side to their counterparts in one copy. */
export class PathRebaser {
  readonly #pathPattern: RegExp;
  readonly sourcePrefix: string;
  readonly #realPaths = new Map<string, string>();

  /** `mirrorDirectory` is the copy of `layout.commonAncestor`. */
  constructor(
    private readonly layout: Layout,
    readonly mirrorDirectory: string,
  ) {
    this.sourcePrefix = layout.commonAncestor === '/' ? '' : layout.commonAncestor;
    // A root that contains a delimiter, such as a space, is recognisable only by its whole text.
    const plainPath = new RegExp(`^${pathCharacter}+$`);
    const prefixes = [...layout.roots].filter((root) => !plainPath.test(root)).map((root) => RegExp.escape(root));
    const start = String.raw`(?<=^|[\s:;,="'(\[!]|file://)`;
    this.#pathPattern = new RegExp(`${start}(?:${[...prefixes, '/(?!/)'].join('|')})${pathCharacter}*`, 'g');
  }

  /** `file` must be a real path at or below `layout.commonAncestor`. */
  getCopyPath(file: string): string {
    return file === '/' ? this.mirrorDirectory : this.mirrorDirectory + file.slice(this.sourcePrefix.length);
  }

  /** The inverse of `getCopyPath`. */
  getSourcePath(copyPath: string): string {
    return this.sourcePrefix + copyPath.slice(this.mirrorDirectory.length) || '/';
  }

  /** Returns the counterpart of the absolute path `file`, which may pass through symlinks, or undefined if not copied. */
  findCopyPath(file: string): string | undefined {
    if (isInside(this.mirrorDirectory, file)) return file;
    for (const prefix of listAncestors(file).reverse()) {
      const realPath = this.layout.roots.has(prefix) ? prefix : this.#getRealPath(prefix);
      if (listAncestors(realPath).some((ancestor) => this.layout.roots.has(ancestor))) {
        return this.getCopyPath(realPath) + file.slice(prefix.length);
      }
    }
    return undefined;
  }

  #getRealPath(file: string): string {
    const realPath = this.#realPaths.get(file) ?? resolveRealPath(file);
    this.#realPaths.set(file, realPath);
    return realPath;
  }

  rebaseText(text: string): string {
    return text.replace(this.#pathPattern, (file) => this.findCopyPath(file) ?? file);
  }

  /** Returns the rebased text, or undefined if `content` is binary or holds no path to rebase. */
  rebaseContent(content: Buffer): string | undefined {
    if (content.includes(0) || !isUtf8(content)) return undefined;
    const text = content.toString();
    const rebasedText = this.rebaseText(text);
    return rebasedText === text ? undefined : rebasedText;
  }
}
