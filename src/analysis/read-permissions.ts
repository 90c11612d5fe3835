import fs from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { listAncestors } from '../core/paths.js';

const secretFilePattern = /^\.env($|\.)|\.env$|^\.(npmrc|envrc|dev\.vars)$/;
const minSecretLength = 8;

export interface ReadPermissions {
  paths: string[];
  /** The values of the environment and of the files that `paths` leaves out. */
  secrets: string[];
}

/** Allows the project and its packages, without the environment files in the directories above `files`. */
export function getReadPermissions(root: string, files: string[]): ReadPermissions {
  const directories = new Set(files.flatMap((file) => listAncestors(path.dirname(path.join(root, file)), root)));
  const entries = [...directories].flatMap((directory) =>
    fs.readdirSync(directory).map((name) => path.join(directory, name)),
  );
  const isSecret = (file: string): boolean =>
    secretFilePattern.test(path.basename(file)) && Boolean(fs.statSync(file, { throwIfNoEntry: false })?.isFile());
  const secretFiles = entries.filter(isSecret);
  // A directory is listed by its entries only if it holds such a file, at any depth.
  const splitDirectories = new Set(secretFiles.flatMap((file) => listAncestors(path.dirname(file), root)));
  const projectPaths = entries.filter(
    (file) => splitDirectories.has(path.dirname(file)) && !splitDirectories.has(file) && !secretFiles.includes(file),
  );
  const packageDirectories = [...directories, ...listAncestors(root)]
    .map((directory) => path.join(directory, 'node_modules'))
    .filter((directory) => fs.existsSync(directory))
    .flatMap((directory) => [directory, fs.realpathSync(directory)]);
  const environments = [process.env, ...secretFiles.map((file) => parseEnv(fs.readFileSync(file, 'utf8')))];
  return {
    paths: [...(secretFiles.length > 0 ? projectPaths : [root]), ...packageDirectories],
    secrets: environments.flatMap(Object.values).filter((value) => value.length >= minSecretLength),
  };
}
