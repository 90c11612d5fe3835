import { hash } from 'node:crypto';
import fs from 'node:fs';

/**
 * Gives each version of a file a unique pair of size and whole-second mtime.
 * Caches keyed on that pair, such as Python's, would otherwise serve one mutant in place of the next.
 */
export class VersionClock {
  readonly #hashByCacheKey = new Map<string, string>();

  /** Records the current version of `file` without changing it. */
  recordVersion(file: string): void {
    const { size, mtimeMs } = fs.statSync(file);
    this.#hashByCacheKey.set(`${size} ${Math.floor(mtimeMs / 1000)} ${file}`, hash('sha256', fs.readFileSync(file)));
  }

  /** Records the current version of `file`, and advances its mtime while another version has the same cache key. */
  assignUniqueTime(file: string): void {
    const { size, mtimeMs } = fs.statSync(file);
    const contentHash = hash('sha256', fs.readFileSync(file));
    const writtenSecond = Math.floor(mtimeMs / 1000);
    let second = writtenSecond;
    while ((this.#hashByCacheKey.get(`${size} ${second} ${file}`) ?? contentHash) !== contentHash) second++;
    this.#hashByCacheKey.set(`${size} ${second} ${file}`, contentHash);
    if (second !== writtenSecond) fs.utimesSync(file, second, second);
  }
}
