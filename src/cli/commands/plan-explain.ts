import { listGroups } from '../../core/group-by.js';
import type { DroppedMutant } from '../../core/proposal.js';
import { escapeLineForLog } from '../../reporters/formats/github.js';

/** Returns one block of lines for each file, for `mutant plan --explain`. */
export function formatDroppedMutants(dropped: DroppedMutant[]): string[][] {
  if (dropped.length === 0) return [['No filter dropped a mutant.']];
  return listGroups(dropped, ({ file }) => file).map((group) => [
    `Dropped in ${escapeLineForLog(group[0].file)}`,
    ...group.flatMap(({ line, claim, operator, filter, reason }) => [
      `${String(line).padStart(6)}  ${escapeLineForLog(claim)}`,
      `          ${escapeLineForLog(`${operator}, dropped by ${filter}: ${reason}`)}`,
    ]),
  ]);
}
