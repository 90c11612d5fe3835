import type { Origin } from './scan-tree.js';

/** What a copy holds at one path. */
export interface LayoutEntry {
  kind: 'directory' | 'file' | 'symlink' | 'text';
  origin: Origin;
  /** A copy made from another version is outdated. NaN equals no version, so such an entry is copied in every run. */
  version: number | string;
  size: number;
  /** For a `file`, the path to copy. For a `symlink`, its target. For a `text`, its content. */
  source: string;
  /** How a copy's content differs: see `PathRebaser` and `patchViteConfigHash`. */
  transform?: 'rebase-paths' | 'vite-config-hash';
  /** Removed between runs. */
  isSecret?: boolean;
  /** Every path of this file's inode, if a project file is among them. */
  hardLinks?: string[];
}

/** What a copy holds: the project, and everything outside it that the project links to. */
export interface Layout {
  projectRoot: string;
  /** Keyed by absolute real path on the user's side. */
  entries: Map<string, LayoutEntry>;
  /** The project root and each external path that is copied. */
  roots: Set<string>;
  /** The deepest directory above all `roots`. A copy reproduces the paths below it, so relative paths stay valid. */
  commonAncestor: string;
  /** The user's node_modules/.vite directories. */
  viteCaches: string[];
  /** The .cargo directories among the entries. */
  cargoDirectories: string[];
}

export function createLayoutEntry(kind: LayoutEntry['kind'], source: string, origin: Origin = 'project'): LayoutEntry {
  return { kind, origin, source, size: 0, version: kind === 'directory' ? 0 : kind === 'file' ? Number.NaN : source };
}
