import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import v8 from 'node:v8';
import zlib from 'node:zlib';
import { measureTree, removeTreeSync, tryLstat, tryReadText } from '../sandbox/file-system.js';

/** For all projects together. */
const storeLimit = { byteCount: 512 * 2 ** 20, ageMs: 30 * 24 * 3600 * 1000 };
const projectFileName = 'project';

/**
 * A directory of groups, each a directory of entries. An entry is replaced by a rename and has a checksum, so that
 * neither a second run nor a killed one can leave an entry that reads as valid and is not.
 */
export class CacheStore {
  readonly #usedGroups = new Set<string>();
  #hasWritten = false;

  constructor(
    private readonly directory: string,
    private readonly projectRoot: string,
  ) {}

  /** Returns undefined for an entry that is missing or corrupt. */
  readEntry<Value>(group: string, name: string): Value | undefined {
    const file = path.join(this.directory, group, name);
    try {
      const value = v8.deserialize(zlib.gunzipSync(fs.readFileSync(file))) as Value;
      this.#markAsUsed(group);
      return value;
    } catch {
      return undefined;
    }
  }

  /** Undefined removes the entry. A failure, as on a full disk, costs only the entry. */
  writeEntry(group: string, name: string, value: unknown): void {
    const file = path.join(this.directory, group, name);
    const temporaryFile = `${file}.${randomUUID().slice(0, 8)}`;
    try {
      if (value === undefined) {
        removeTreeSync(file);
        return;
      }
      fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
      this.#markAsUsed(group);
      this.#hasWritten = true;
      fs.writeFileSync(temporaryFile, zlib.gzipSync(v8.serialize(value), { level: 1 }), { mode: 0o600 });
      fs.renameSync(temporaryFile, file);
    } catch {
      // What is at that path now is corrupt or out of date.
      for (const target of [temporaryFile, file]) fs.rm(target, { recursive: true, force: true }, () => {});
    }
  }

  removeGroup(group: string): void {
    removeTreeSync(path.join(this.directory, group));
  }

  /** Removes the groups that this project used last. Returns their size in bytes. */
  removeProjectGroups(): number {
    const groups = fs
      .readdirSync(this.directory)
      .filter((group) => tryReadText(path.join(this.directory, group, projectFileName)) === this.projectRoot);
    const byteCount = groups.reduce((sum, group) => sum + measureTree(path.join(this.directory, group)), 0);
    for (const group of groups) this.removeGroup(group);
    return byteCount;
  }

  /** Removes the groups that exceed `limit`, least recently used first. */
  evictGroups(limit = storeLimit): void {
    if (!this.#hasWritten) return;
    const getLastUseMs = (group: string): number =>
      (tryLstat(path.join(this.directory, group, projectFileName)) ?? tryLstat(path.join(this.directory, group)))
        ?.mtimeMs ?? 0;
    const groups = fs.readdirSync(this.directory).map((name) => ({ name, lastUseMs: getLastUseMs(name) }));
    let byteCount = 0;
    for (const { name, lastUseMs } of groups.sort((a, b) => b.lastUseMs - a.lastUseMs)) {
      byteCount += measureTree(path.join(this.directory, name));
      if (byteCount > limit.byteCount || Date.now() - lastUseMs > limit.ageMs) this.removeGroup(name);
    }
  }

  #markAsUsed(group: string): void {
    if (this.#usedGroups.has(group)) return;
    this.#usedGroups.add(group);
    fs.writeFileSync(path.join(this.directory, group, projectFileName), this.projectRoot, { mode: 0o600 });
  }
}
