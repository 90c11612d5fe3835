import type { Key } from '../keys.js';
import { getMutantList, getSelectedMutant } from '../selectors.js';
import type { State } from '../state.js';
import { clamp, getMaxListHeight } from '../viewport.js';

export function moveSelection(state: State, offset: number): State {
  const { mutants } = getMutantList(state);
  const selected = getSelectedMutant(state);
  const index = selected ? mutants.indexOf(selected) : 0;
  return { ...state, selectedId: mutants[clamp(index + offset, 0, mutants.length - 1)]?.id };
}

export function moveByPage(state: State, offset: number): State {
  return moveSelection(state, offset * (getMaxListHeight(state.size) - 1));
}

export function moveByGroup(state: State, offset: number): State {
  const { groups } = getMutantList(state);
  const selected = getSelectedMutant(state);
  if (!selected) return state;
  const index = groups.findIndex(({ mutants }) => mutants.includes(selected));
  const group = groups[Math.max(0, index + offset)];
  return group ? { ...state, selectedId: group.mutants[0]?.id } : state;
}

/** The signed number of rows that `key` scrolls by, or undefined if it is not a scroll key. */
export function getScrollDelta({ name }: Key, pageHeight: number): number | undefined {
  return { up: -1, 'ctrl+p': -1, down: 1, 'ctrl+n': 1, pageup: -pageHeight, pagedown: pageHeight }[name];
}
