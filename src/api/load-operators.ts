import path from 'node:path';
import { builtInOperators } from '../../operators/index.js';
import type { Project } from '../core/config.js';
import { getErrorMessage, UserError } from '../core/errors.js';
import type { Operator } from '../operator-api/index.js';
import * as operatorApi from '../operator-api/index.js';

function isOperator(value: unknown): value is Operator {
  const { id, summary, examples, ...rest } = (value ?? {}) as Partial<Operator>;
  const methods = [rest.mutate, rest.mutateTree, rest.mutateTemplate, rest.mutateHunk];
  const hasMethod = methods.some((method) => typeof method === 'function');
  return typeof id === 'string' && typeof summary === 'string' && hasMethod && Array.isArray(examples);
}

async function loadPlugin(
  name: string,
  directory: string,
  reportWarning: (message: string) => void,
): Promise<Operator[]> {
  const { createJiti } = await import('jiti');
  const jiti = createJiti(path.join(directory, '.mutantrc.json'), {
    fsCache: false,
    interopDefault: false,
    // A plug-in gets this process's copy of the API, so it also loads under npx.
    virtualModules: { 'diff-mutant/operator': operatorApi },
  });
  const location = jiti.esmResolve(name, { try: true }) ?? jiti.esmResolve(`./${name}`, { try: true });
  if (!location) {
    throw new UserError(
      `The plug-in ${name} was not found from ${directory}. Install it, or correct "plugins" in .mutantrc.json.`,
      'invalid-config',
    );
  }
  let exported: unknown;
  try {
    exported = await jiti.import(location);
  } catch (error) {
    reportWarning(`The plug-in ${name} failed to load, so its operators did not run: ${getErrorMessage(error)}`);
    return [];
  }
  const operators = [...new Set([exported, ...Object.values(exported ?? {})].flat().filter(isOperator))];
  if (operators.length > 0) return operators;
  throw new UserError(
    `The plug-in ${name} exports no operator. Export what defineOperator({ id, summary, mutate, examples }) returns.`,
    'invalid-config',
  );
}

/** Returns the built-in operators, followed by those of the config's plug-ins. */
export async function loadOperators(project: Project, reportWarning: (message: string) => void): Promise<Operator[]> {
  const operators = [...builtInOperators];
  for (const name of new Set(project.config.plugins)) {
    for (const operator of await loadPlugin(name, project.configDirectory, reportWarning)) {
      if (operators.some(({ id }) => id === operator.id)) {
        throw new UserError(
          `The plug-in ${name} defines the operator ${operator.id}, which exists already. Give it another id.`,
          'invalid-config',
        );
      }
      operators.push(operator);
    }
  }
  return operators;
}

export function getOperator(operators: Operator[], id: string): Operator {
  const operator = operators.find((candidate) => candidate.id === id);
  if (operator) return operator;
  throw new UserError(
    `There is no operator ${id}. Choose from: ${operators.map((candidate) => candidate.id).join(', ')}.`,
    'unknown-id',
  );
}

function applyOptions(operator: Operator, userOptions: Record<string, unknown>): Operator {
  const defaults = operator.options ?? {};
  const getTypeName = (value: unknown): string => (Array.isArray(value) ? 'list' : typeof value);
  for (const [name, value] of Object.entries(userOptions)) {
    if (!Object.hasOwn(defaults, name)) {
      throw new UserError(
        `The operator ${operator.id} has no option ${name}. It takes: ${Object.keys(defaults).join(', ') || 'none'}.`,
        'invalid-config',
      );
    }
    if (defaults[name] != null && getTypeName(value) !== getTypeName(defaults[name])) {
      throw new UserError(
        `operators.${operator.id}.${name} must be a ${getTypeName(defaults[name])}.`,
        'invalid-config',
      );
    }
  }
  return { ...operator, options: { ...defaults, ...userOptions } };
}

/** Returns the enabled operators, with the config's options. Listing an id in `operator` enables it. */
export function selectOperators(
  operators: Operator[],
  { operator: selectedIds = [], operators: settings = {} }: Project['config'],
): Operator[] {
  return operators
    .filter(({ id }) => (selectedIds.length > 0 ? selectedIds.includes(id) : settings[id] !== false))
    .map((operator) => {
      const setting = settings[operator.id];
      return applyOptions(operator, typeof setting === 'object' ? setting : {});
    });
}
