import { createReadStream, existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname, posix } from 'node:path';
import { getErrorCode, getErrorMessage, UserError } from '../core/errors.js';
import { parseJson } from '../core/json-file.js';
import {
  isRepositoryPath,
  listCrossFileEdits,
  type Mutant,
  maxPlanEntries,
  type Plan,
  type PlanFile,
  planEntrySchema,
  planFileSchema,
} from '../core/plan.js';
import { decodeSource } from '../core/text.js';
import { writeFileAtomically } from '../core/write-file-atomically.js';
import { insertComments, parseComments } from './comments.js';
import { allocateId } from './digest.js';
import { toLf } from './outline.js';

const maxPlanMegabytes = 50;
const maxPlanBytes = maxPlanMegabytes * 2 ** 20;
const limitsMessage = `a plan holds at most ${maxPlanEntries} entries and ${maxPlanMegabytes} MB`;

/** Gives every entry an id and a decision. */
export function normalizePlan(file: PlanFile, label = 'plan'): Plan {
  const usedIds = new Set<string>();
  for (const [entryIndex, { id, file: name, edits = [] }] of file.mutants.entries()) {
    const createError = (cause: string): UserError =>
      new UserError(`${label}: mutants[${entryIndex}].${cause}`, 'invalid-plan');
    const checkPath = (field: string, path: string): void => {
      if (!isRepositoryPath(path))
        throw createError(`${field}: ${JSON.stringify(path)} is outside the repository's files.`);
    };
    checkPath('file', name);
    for (const [index, edit] of edits.entries()) checkPath(`edits[${index}].file`, edit.file ?? name);
    if (id === undefined) continue;
    if (usedIds.has(id))
      throw createError(`id: duplicate id ${JSON.stringify(id)}. Remove the id from one of the entries.`);
    usedIds.add(id);
  }
  const mutants = file.mutants.map((entry): Mutant => {
    const name = posix.normalize(entry.file);
    const edits = entry.edits?.map((edit) => (edit.file ? { ...edit, file: posix.normalize(edit.file) } : edit));
    const identity = [{ ...entry, file: name }, ...listCrossFileEdits({ file: name, edits })].flatMap((edit) => [
      edit.file,
      toLf(edit.find),
      toLf(edit.replace),
      edit.line,
      edit.column,
    ]);
    const id = entry.id ?? allocateId(usedIds, ...identity);
    return { ...entry, id, decision: entry.decision ?? 'accept', file: name, ...(edits && { edits }) };
  });
  return { ...(file.$schema !== undefined && { $schema: file.$schema }), version: 1, mutants };
}

export function parsePlan(text: string, label: string): Plan {
  return normalizePlan(parseJson(text, planFileSchema, label, 'invalid-plan'), label);
}

/** "-" is standard input. */
export async function readPlan(path: string): Promise<Plan> {
  return parsePlan(await readPlanText(path), path === '-' ? 'stdin' : path);
}

export async function readPlanText(path: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(path)) {
      size += chunk.length;
      if (size > maxPlanBytes) throw new Error(`${limitsMessage}; split it`);
      chunks.push(chunk);
    }
  } catch (error) {
    const missing = `no such file. Make one with: mutant plan --out ${path}`;
    throw new UserError(
      `Cannot read the plan ${path}: ${getErrorCode(error) === 'ENOENT' ? missing : getErrorMessage(error)}`,
      'invalid-plan',
    );
  }
  const text = decodeSource(Buffer.concat(chunks));
  if (text === undefined) throw new UserError(`The plan ${path} is not UTF-8. Save it as UTF-8.`, 'invalid-plan');
  return text;
}

/** Returns the plan in `path`, or undefined if the file is missing or empty. Throws if it is not a valid plan. */
export async function readExistingPlan(path: string): Promise<Plan | undefined> {
  const text = existsSync(path) ? await readPlanText(path) : '';
  if (text.trim() === '') return undefined;
  try {
    return parsePlan(text, path);
  } catch (error) {
    throw new UserError(
      `${path} is left as it is, since it is not a valid plan. Fix it or name another file.\n${getErrorMessage(error)}`,
      'invalid-plan',
    );
  }
}

// JSON.stringify writes the keys of every object in this order.
const keyOrder = [...Object.keys(planFileSchema.shape), 'name', 'substitute', ...Object.keys(planEntrySchema.shape)];

export function formatPlan(plan: Plan): string {
  return `${JSON.stringify(plan, keyOrder, 2)}\n`;
}

/** Formats `plan` with the comments and line endings of the existing file at `path`. */
async function formatReplacement(path: string, plan: Plan): Promise<string> {
  const previousText = existsSync(path) ? await readPlanText(path) : '';
  const comments = parseComments(previousText);
  const text =
    comments.length > 0
      ? insertComments(formatPlan(plan), plan, comments, parsePlan(previousText, path))
      : formatPlan(plan);
  return previousText.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
}

/** Atomic: a reader sees the old plan or the new one. */
export async function writePlan(path: string, plan: Plan): Promise<void> {
  const text = await formatReplacement(path, plan);
  try {
    if (plan.mutants.length > maxPlanEntries || Buffer.byteLength(text) > maxPlanBytes) {
      throw new Error(`${limitsMessage}; plan fewer files at a time`);
    }
    await mkdir(dirname(path), { recursive: true });
    writeFileAtomically(path, text);
  } catch (error) {
    throw new UserError(`Cannot write the plan ${path}: ${getErrorMessage(error)}`, 'cannot-write');
  }
}
