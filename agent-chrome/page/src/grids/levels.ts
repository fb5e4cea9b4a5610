// Puts the row elements of a grid in order, and joins those that are one row.

import { boxOf } from "../dom/visibility.ts";

/** Elements whose tops are nearer than this many pixels are level. */
export const LEVEL_TOLERANCE = 4;

/** `lanes` has the row elements of each pane, the main one's first. */
export function levelRows(lanes: Element[][]): Element[][] {
  const [main = [], ...sides] = lanes.filter((lane) => lane.length);
  if ([main, ...sides].every(isInFlow)) {
    const startLevel = sides.every((side) => side.length === main.length && areLevel(side[0], main[0]));
    // Frozen rows may drift from their twins further down, where a cell has made only one of the two taller.
    if (startLevel) return main.map((row, at) => [row, ...sides.map((side) => side[at])]);
  }
  return byTop([main, ...sides].flat());
}

/** Whether the rows are drawn one under the other, in their order in the document. */
function isInFlow(rows: Element[]): boolean {
  const [first, second] = rows;
  if (!first) return true;
  const { position, transform } = getComputedStyle(first);
  const isPlaced = position === "absolute" || transform !== "none";
  const shareTheirBox =
    first.parentElement === rows[rows.length - 1].parentElement || first instanceof HTMLTableRowElement;
  return !isPlaced && shareTheirBox && !(second && areLevel(first, second) && boxOf(first).height > LEVEL_TOLERANCE);
}

function areLevel(a: Element, b: Element): boolean {
  return Math.abs(boxOf(a).top - boxOf(b).top) < LEVEL_TOLERANCE;
}

function byTop(rows: Element[]): Element[][] {
  const placed = rows.map((el, order) => ({ el, order, box: boxOf(el) })).filter(({ box }) => box.height > 1);
  placed.sort((a, b) => a.box.top - b.box.top);
  const levels: (typeof placed)[] = [];
  for (const row of placed) {
    const level = levels.at(-1);
    const isLevel = level && row.box.top - level[0].box.top < Math.min(row.box.height, level[0].box.height) / 2;
    if (isLevel) level.push(row);
    else levels.push([row]);
  }
  return levels.map((level) => level.sort((a, b) => a.order - b.order).map(({ el }) => el));
}
