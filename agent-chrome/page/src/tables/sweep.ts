// Reads a grid that draws only the columns in view, by moving it from left to right.

import { changeCount, nextChange } from "../dom/changes.ts";
import { canScroll, overflowOf, scrollBox } from "../dom/scrolling.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { boxOf } from "../dom/visibility.ts";
import { untilQuiet } from "../dom/waiting.ts";
import { LEVEL_TOLERANCE } from "../grids/levels.ts";
import { type DrawnRow, type Listing, namesOf, textOfRow } from "./listing.ts";
import { boxesAround, scrollBarOf, sendWheel } from "./viewport.ts";

/** Gives the grid as it is drawn now. */
export type Look = () => Listing;

/** A column of the whole grid. */
export interface WideColumn {
  name: string;
  /** Where it was first seen, and how far the grid had been moved then. */
  left: number;
  moved: number;
  /** It stays in place while the others move. */
  isFrozen: boolean;
}

/** Further than any grid is wide. */
const FAR = 1e6;
/** Two sightings of a heading are of one column if they are nearer than this many pixels. */
const SAME_PLACE = 40;
const MAX_STEPS = 400;
/** The part of the view that a step moves by. The rest shows how far it has gone. */
const STEP = 0.6;
/** How often a view is looked at again while cells in sight are missing. */
const MAX_LOOKS = 8;
const REDRAW_DELAY_MS = 400;
const MIN_SPACER_WIDTH = 400;
/** A column of check boxes or row numbers is narrower than this. */
const MAX_NAMELESS_WIDTH = 100;

/** Whether the grid draws other cells when it is moved sideways; null if it cannot be moved. */
export async function drawsColumnsInView(look: Look): Promise<boolean | null> {
  if (!reachesOutOfView(look())) return null;
  await slide(look, -FAR);
  const atLeft = drawingOf(look());
  const moved = await slide(look, FAR);
  if (drawingOf(look()) === atLeft && hasUndrawnRoom(look())) await untilRedrawn();
  const atRight = drawingOf(look());
  await slide(look, -FAR);
  if (atLeft !== atRight) return true;
  return moved ? false : null;
}

/** A wide empty heading that reaches out of view holds the room of columns that are not drawn. */
export function hasUndrawnRoom({ columns, box }: Listing): boolean {
  const view = boxOf(box);
  return columns.some(
    ({ name, heading }) =>
      !name && heading && boxOf(heading).width > Math.max(MIN_SPACER_WIDTH, Math.min(view.width, innerWidth)),
  );
}

function hasGapInSight({ columns, box }: Listing): boolean {
  const view = boxOf(box);
  const spacers = columns.flatMap(({ name, heading }) => (!name && heading ? [boxOf(heading)] : []));
  return spacers.some(
    ({ left, right }) => Math.min(right, view.right) - Math.max(left, view.left) > MAX_NAMELESS_WIDTH,
  );
}

/** Some grids draw their columns only once the scrolling has paused. */
async function untilRedrawn(): Promise<boolean> {
  const before = changeCount();
  await nextChange(REDRAW_DELAY_MS);
  await untilQuiet(100);
  return changeCount() !== before;
}

function drawingOf({ columns, rows }: Listing): string {
  return [...namesOf(columns), ...rows.slice(0, 3).map(textOfRow)].join("\n");
}

function reachesOutOfView(listing: Listing): boolean {
  if (!listing.rows.length) return false;
  const right = Math.min(
    ...boxesAround(listing)
      .filter(cutsOff)
      .map((box) => boxOf(box).right),
  );
  return (
    Boolean(sideScroller(listing)) || listing.columns.some(({ heading }) => heading && boxOf(heading).right > right + 2)
  );
}

function cutsOff(box: Element): boolean {
  return getComputedStyle(box).overflowX !== "visible";
}

function sideScroller(listing: Listing): Element | undefined {
  const lastParts = listing.rows[0] ?? [];
  const own = lastParts.flatMap((part) => selfAndAncestors(part, 8)).filter((box) => box !== document.documentElement);
  const scrolls = own.find((box) => canScroll(box, "horizontal") && getComputedStyle(box).overflowX !== "hidden");
  return scrolls ?? scrollBarOf(listing, "horizontal");
}

/** Returns how far the grid has moved. */
async function slide(look: Look, distance: number): Promise<number> {
  const listing = look();
  const scroller = sideScroller(listing);
  if (scroller) return scrollSideways(scroller, distance);
  const before = leftsByName(listing);
  await sendWheel(listing, { deltaX: distance });
  const shifts = [...leftsByName(look())].map(([name, left]) => (before.get(name) ?? left) - left);
  const shift = shifts.find((one) => Math.abs(one) >= 1);
  if (shift !== undefined || namesOf(look().columns).join() !== namesOf(listing.columns).join()) return shift ?? 0;
  // A box with no scroll bar may still be followed by its grid.
  const cutting = boxesAround(listing).find((box) => canScroll(box, "horizontal"));
  return cutting ? scrollSideways(cutting, distance) : 0;
}

async function scrollSideways(box: Element, distance: number): Promise<number> {
  const from = box.scrollLeft;
  const to = Math.max(0, Math.min(from + distance, overflowOf(box, "horizontal")));
  if (Math.abs(to - from) >= 1) await scrollBox(box, { left: to });
  return box.scrollLeft - from;
}

function leftsByName({ columns }: Listing): Map<string, number> {
  const unique = columns.filter(({ name }) => name && columns.filter((other) => other.name === name).length === 1);
  return new Map(unique.map(({ name, heading }) => [name, heading ? boxOf(heading).left : 0]));
}

/** Calls `visit` for each view from left to right, and then moves the grid back. */
async function eachView(look: Look, visit: (moved: number) => Promise<void> | void): Promise<void> {
  await slide(look, -FAR);
  let moved = 0;
  for (let step = 0; step < MAX_STEPS; step++) {
    if (hasGapInSight(look())) await untilRedrawn();
    await visit(moved);
    const listing = look();
    const view = sideScroller(listing) ?? listing.box;
    const distance = await slide(look, STEP * Math.min(view.clientWidth, innerWidth));
    if (distance < 1) break;
    moved += distance;
  }
  await slide(look, -FAR);
}

export async function allColumns(look: Look): Promise<WideColumn[]> {
  const all: WideColumn[] = [];
  await eachView(look, (moved) => {
    for (const { name, heading } of look().columns) {
      if (!name || !heading) continue;
      const { left } = boxOf(heading);
      const known = all[placeAmong(all, name, left, moved)];
      if (!known) all.push({ name, left, moved, isFrozen: false });
      else if (moved > known.moved + SAME_PLACE && isNear(left, known.left)) known.isFrozen = true;
    }
  });
  const { left, width } = boxOf(look().box);
  const middle = left + Math.min(width, innerWidth) / 2;
  return all.filter((column) => !isLeftOver(column, all)).sort((a, b) => orderOf(a, middle) - orderOf(b, middle));
}

/** A heading that is reused may be seen for a moment with its old name, in the place of another. */
function isLeftOver(column: WideColumn, all: WideColumn[]): boolean {
  const others = all.filter((other) => other !== column);
  const liesOnAnother = others.some(
    (other) => !other.isFrozen && Math.abs(other.left + other.moved - column.left - column.moved) < SAME_PLACE,
  );
  return liesOnAnother && others.some(({ name }) => name === column.name);
}

function orderOf({ left, moved, isFrozen }: WideColumn, middle: number): number {
  if (!isFrozen) return left + moved;
  return left > middle ? left + FAR : left - FAR;
}

function isNear(a: number, b: number): boolean {
  return Math.abs(a - b) < 2 * LEVEL_TOLERANCE;
}

/** Two columns may have one name. They are then told apart by where they are. */
function placeAmong(all: WideColumn[], name: string, left: number, moved: number): number {
  const distances = all.map((column) => {
    if (column.name !== name) return Infinity;
    return Math.min(Math.abs(column.left - left), Math.abs(column.left + column.moved - left - moved));
  });
  const least = Math.min(...distances);
  return least < SAME_PLACE ? distances.indexOf(least) : -1;
}

/** The cells of some drawn rows in all of `columns`. `rows` are from the leftmost view. */
export async function widen(look: Look, columns: WideColumn[], rows: DrawnRow[]): Promise<DrawnRow[]> {
  const wide = rows.map((row) => ({ ...row, cells: [] as DrawnRow["cells"], stray: "" }));
  const places = rows.map(({ el }) => ({ index: el.ariaRowIndex, top: boxOf(el).top }));

  /** Takes the cells of one view. Returns whether all that are in sight were there. */
  function take(moved: number): boolean {
    const listing = look();
    const view = boxOf(listing.box);
    const drawn = [...listing.read()];
    const twins = places.map(({ index, top }) =>
      drawn.find(({ el }) => (index === null ? isNear(boxOf(el).top, top) : el.ariaRowIndex === index)),
    );
    let isWhole = true;
    for (const [from, { name, heading }] of listing.columns.entries()) {
      const { left = 0, right = 0 } = heading ? boxOf(heading) : {};
      const to = placeAmong(columns, name, left, moved);
      const isInSight = right > view.left + 1 && left < Math.min(view.right, innerWidth) - 20;
      for (const [at, row] of to < 0 ? [] : wide.entries()) {
        const cell = twins[at]?.cells[from];
        if (cell !== undefined && !row.cells[to]?.text) row.cells[to] = cell;
        if (isInSight && row.cells[to] === undefined) isWhole = false;
      }
    }
    return isWhole;
  }

  await eachView(look, async (moved) => {
    for (let looks = 1; !take(moved) && looks < MAX_LOOKS; looks++) {
      if (!(await untilRedrawn())) break;
    }
  });
  for (const [at, row] of rows.entries()) wide[at].stray = lostText(row, wide[at], look());
  return wide;
}

/** A text that the first view showed under a heading, and that is not among the row's cells after all. */
function lostText(narrow: DrawnRow, wide: DrawnRow, { columns }: Listing): string {
  const first = narrow.cells.find((cell, at) => cell?.text && columns[at]?.name)?.text ?? "";
  return wide.cells.some((cell) => cell?.text === first) ? "" : first;
}
