export interface WindowSize {
  columns: number;
  rows: number;
}

export const minWindowSize: WindowSize = { columns: 40, rows: 12 };

/** The window's height without the header, the title divider, the footer divider and the key hints. */
export function getBodyHeight(size: WindowSize): number {
  return Math.max(1, size.rows - 4);
}

/** The list takes at most about half of the body. The detail pane takes the rest. */
export function getMaxListHeight(size: WindowSize): number {
  return Math.max(2, Math.floor((getBodyHeight(size) - 1) * (size.rows > 30 ? 0.55 : 0.45)));
}

/** The index of the first visible row that centres `selectedIndex` in a viewport of `height` rows. */
export function getScrollOffset(selectedIndex: number, rowCount: number, height: number): number {
  return clamp(selectedIndex - Math.floor(height / 2), 0, rowCount - height);
}

/** Returns `min` if `max` is less than `min`. */
export function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(value, max));
}
