import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { type Config, configSchema, type Project } from '../core/config.js';
import { UserError } from '../core/errors.js';
import { parseJson } from '../core/json-file.js';
import { listAncestors } from '../core/paths.js';
import { reportFormats } from '../reporters/index.js';

const reportPattern = new RegExp(`^(${reportFormats.join('|')})=.+$`);
const reportSchema = z.string().regex(reportPattern, `expected FORMAT=FILE, with one of ${reportFormats.join(', ')}`);

/** `configSchema`, with `report` restricted to the registered formats. */
export const configFileSchema = configSchema.extend({ report: z.array(reportSchema).optional() });

const formatFlag = (key: PropertyKey): string => `--${String(key).replace(/[A-Z]/g, '-$&').toLowerCase()}`;

function validateOverrides(overrides: Config): Config {
  const defined = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
  const { data, error } = configFileSchema.safeParse(defined);
  if (data) return data;
  const causes = error.issues.map(({ path: [key], message }) => (key ? `${formatFlag(key)}: ${message}` : message));
  throw new UserError(causes.join('\n'), 'usage');
}

function resolveReportPaths(config: Config, directory: string): Config {
  const report = config.report?.map((request) => request.replace(/(?<==).*/s, (file) => path.resolve(directory, file)));
  return report ? { ...config, report } : config;
}

/** Reads the nearest `.mutantrc.json` from `cwd` up to `root`, and applies `overrides` to it. */
export function loadConfig(root: string, cwd: string, overrides: Config): Pick<Project, 'configDirectory' | 'config'> {
  const file = listAncestors(cwd, root)
    .map((directory) => path.join(directory, '.mutantrc.json'))
    .find((configPath) => existsSync(configPath));
  const configDirectory = file ? path.dirname(file) : root;
  const saved = file ? parseJson(readFileSync(file), configFileSchema, path.relative(cwd, file), 'invalid-config') : {};
  const flags = validateOverrides(overrides);
  // --test replaces all configured suites.
  const suites = flags.test === undefined ? saved.suites : undefined;
  const config = { ...resolveReportPaths(saved, configDirectory), suites, ...resolveReportPaths(flags, cwd) };
  return { configDirectory, config };
}
