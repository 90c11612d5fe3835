import fs from 'node:fs';
import v8 from 'node:v8';

/** What is known about one path of a copy. */
export interface ManifestRecord {
  isDirectory: boolean;
  /** The `LayoutEntry.version` that was copied. */
  version: number | string;
  /** The stat signature of the copy. NaN, which matches none, forces a check of the path. */
  signature: number;
}

/** Keyed by absolute path in the copy. A directory precedes its children. */
export type Manifest = Map<string, ManifestRecord>;

/** Increase it when the same source would give a different copy. */
const formatVersion = 1;

/** Columns, because they serialise several times faster than one object for each path. */
interface ManifestFile {
  formatVersion: number;
  mirrorDirectory: string;
  paths: string;
  directoryFlags: Uint8Array;
  versions: (number | string)[];
  signatures: Float64Array;
}

/** A missing or damaged `manifestFile` gives an empty manifest, so that everything is copied again. */
export function readManifest(manifestFile: string, mirrorDirectory: string): Manifest {
  const manifest: Manifest = new Map();
  try {
    const stored = v8.deserialize(fs.readFileSync(manifestFile)) as ManifestFile;
    if (stored.formatVersion !== formatVersion || stored.mirrorDirectory !== mirrorDirectory) return manifest;
    const paths = stored.paths.split('\0');
    stored.versions.forEach((version, index) => {
      const record = {
        isDirectory: stored.directoryFlags[index] === 1,
        version,
        signature: stored.signatures[index] as number,
      };
      manifest.set(paths[index] as string, record);
    });
    return manifest;
  } catch {
    return new Map();
  }
}

export function writeManifest(manifestFile: string, mirrorDirectory: string, manifest: Manifest): void {
  const records = [...manifest.values()];
  const stored: ManifestFile = {
    formatVersion,
    mirrorDirectory,
    paths: [...manifest.keys()].join('\0'),
    directoryFlags: new Uint8Array(records.map(({ isDirectory }) => Number(isDirectory))),
    versions: records.map(({ version }) => version),
    signatures: new Float64Array(records.map(({ signature }) => signature)),
  };
  // An older manifest is still safe to use: no signature in it matches a file written since.
  fs.writeFileSync(`${manifestFile}.tmp`, v8.serialize(stored));
  fs.renameSync(`${manifestFile}.tmp`, manifestFile);
}
