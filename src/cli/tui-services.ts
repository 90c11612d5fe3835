import os from 'node:os';
import path from 'node:path';
import { searchLonger } from '../api/examples.js';
import { type RunOptions, runPlan } from '../api/run.js';
import type { Project } from '../core/config.js';
import { getErrorMessage, UserError } from '../core/errors.js';
import type { Mutant, Plan } from '../core/plan.js';
import { createGit } from '../git/client.js';
import { listFiles, readStatus } from '../git/repository.js';
import { formatPlan, readExistingPlan, writePlan } from '../plan/file.js';
import { createPlan } from '../plan/from-proposals.js';
import { recordGap } from '../plan/known-gaps.js';
import { readSource, type Source } from '../plan/sources.js';
import type { Services } from '../tui/index.js';
import { editText, openInEditor } from './editor.js';
import { readBaselineTail, readLogTail } from './log-tail.js';

/** `openedPlan` is the content of the plan file that the session started from, if any. */
export function createTuiServices(project: Project, openedPlan: Plan | undefined, options: RunOptions): Services {
  const { root, cwd } = project;
  const resolvePath = (inputPath: string): string => path.resolve(cwd, inputPath.replace(/^~(?=\/)/, os.homedir()));
  let planFile = options.planFile;
  const seenPlans = new Set(openedPlan ? [formatPlan(openedPlan)] : []);

  return {
    runMutants(mutants, { isRerun, signal, onEvent }) {
      // The working tree was checked before the review, so any later change is the user's own edit during the session.
      const config = {
        ...project.config,
        allowDirty: true,
        only: undefined,
        shard: isRerun ? undefined : project.config.shard,
      };
      return runPlan({ ...project, config }, { version: 1, mutants }, { ...options, planFile, signal, onEvent });
    },
    async savePlan(inputPath, mutants, overwrite) {
      const file = resolvePath(inputPath);
      const existingPlan = await readExistingPlan(file);
      if (existingPlan && !overwrite && !seenPlans.has(formatPlan(existingPlan))) return false;
      const plan: Plan = { ...(existingPlan ?? openedPlan), version: 1, mutants };
      await writePlan(file, plan);
      seenPlans.add(formatPlan(plan));
      planFile = inputPath.startsWith('~/') ? file : inputPath;
      return true;
    },
    searchExample: (survivor, signal) => searchLonger(project, survivor, signal),
    recordKnownGap: (mutant) => recordGap(project, mutant),
    proposeSubstitutions: (helper, substitute, files) => proposeSubstitutions(project, helper, substitute, files),
    editText: (text, file) => editText(text, file, options.signal),
    openFile: (file, line) => openInEditor(path.join(root, file), line, options.signal),
    readSource: (file) => tryReadSource(root, file),
    readLog,
    readBaselineTail,
    listFiles: async () => listFiles(root, await readStatus(root)),
  };
}

function tryReadSource(root: string, file: string): Source {
  try {
    return readSource(root, file);
  } catch (error) {
    return { stale: getErrorMessage(error) };
  }
}

/** Runs a sweep with HEAD as the base, so that it also works without a base branch. */
async function proposeSubstitutions(
  project: Project,
  helper: string,
  substitute: string,
  files: string[],
): Promise<Mutant[]> {
  const { generateProjectMutants } = await import('../api/generate.js');
  const commit = (await createGit(project.root)('rev-parse', 'HEAD')).trim();
  const helpers = { ...project.config.helpers, [helper]: substitute };
  const config = { ...project.config, helpers, sweep: [helper], operator: ['bypass-helper'] };
  const { proposals, sources } = await generateProjectMutants({ ...project, config }, { ref: 'HEAD', commit }, files);
  const matchingProposals = proposals.filter(
    (proposal) => proposal.helper?.name === helper && proposal.helper.substitute === substitute,
  );
  return createPlan(matchingProposals, sources).mutants;
}

async function readLog(file: string): Promise<string> {
  try {
    const { text, isTruncated } = await readLogTail(file);
    return isTruncated ? `(The whole log is in ${file})\n${text}` : text;
  } catch (error) {
    throw new UserError(`Cannot read the log: ${getErrorMessage(error)}`);
  }
}
