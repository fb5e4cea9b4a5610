// Walks through the rows of one page of a table, also where only those in view are drawn.
// With `probe`, it also scrolls a list that shows no sign of having more, to see whether more come.

import { changeCount, nextChange } from "../dom/changes.ts";
import { overflowOf, scrollBox } from "../dom/scrolling.ts";
import { nextFrame } from "../dom/waiting.ts";
import { Refusal } from "../refusal.ts";
import { Bookmark, isData } from "./bookmark.ts";
import { isBusy } from "./busy.ts";
import { gridFor } from "./candidates.ts";
import { bodyRows, type Grid } from "./grid.ts";
import { readRows, type Row } from "./rows.ts";
import { type Viewport, viewportOf, wheelList } from "./viewport.ts";

interface Batch {
  rows: string[][];
  totals: string[][];
  notes: string[];
  /** After "scrolled", the driver lets the page's requests end before it asks again. */
  then: "more" | "scrolled" | "end";
}

interface Walk {
  /** The rows that were drawn at the start, while some of them are unread. */
  unread: Generator<Row> | null;
  bookmark: Bookmark;
  /** How many looks in a row have found nothing new. */
  misses: number;
  hasBegun: boolean;
  /** The list is moved by the wheel, and not by a box that scrolls. */
  isWheeled: boolean;
}

/** Keeps one reply small, and the page responsive. */
const BATCH_SIZE = 2000;
const MAX_MISSES = 40;
/** Far enough to reach the top of any list. */
const HEIGHTS_TO_TOP = -1e4;

let walk = newWalk();

function newWalk(): Walk {
  return { unread: null, bookmark: new Bookmark(), misses: 0, hasBegun: false, isWheeled: false };
}

export function restartWalk(): void {
  walk = newWalk();
}

export async function nextRows(id: number, probe: boolean): Promise<Batch> {
  const grid = gridFor(id);
  if (!walk.hasBegun) {
    walk.hasBegun = true;
    if (await goToTop(grid, probe)) return toBatch([], "scrolled");
  }
  if (walk.isWheeled) return endOrWheelOn(grid, [], probe);
  if (!walk.bookmark.lastRow) walk.unread ??= readRows(grid);
  return walk.unread ? firstRows(grid, walk.unread, probe) : laterRows(grid, probe);
}

/** Returns whether the list moved. */
async function goToTop(grid: Grid, probe: boolean): Promise<boolean> {
  const { box, isVirtual } = viewportOf(grid);
  if (!isVirtual) return probe && wheelList(grid, HEIGHTS_TO_TOP);
  if (box.scrollTop <= 0) return false;
  await scrollBox(box, 0);
  await nextFrame();
  return true;
}

/** The rows that were drawn before any scrolling. In an ordinary table, those are all. */
async function firstRows(grid: Grid, unread: Generator<Row>, probe: boolean): Promise<Batch> {
  const viewport = viewportOf(grid);
  const rows = [];
  while (rows.length < BATCH_SIZE) {
    const { value: row, done } = unread.next();
    if (done) break;
    rows.push(row);
  }
  walk.bookmark.advance(rows, viewport.origin);
  if (rows.length === BATCH_SIZE) return toBatch(rows, "more");

  walk.unread = null;
  const mayHaveMore = viewport.isVirtual || (probe && overflowOf(viewport.box, "vertical") > 1);
  if (!walk.bookmark.lastRow || !mayHaveMore) return endOrWheelOn(grid, rows, probe);
  await scrollOn(viewport);
  return toBatch(rows, "scrolled");
}

/** The rows that scrolling has brought. */
async function laterRows(grid: Grid, probe: boolean): Promise<Batch> {
  const viewport = viewportOf(grid);
  const { bookmark } = walk;
  const mayHaveGrown =
    viewport.isVirtual || !bookmark.lastRow?.isConnected || bodyRows(grid).at(-1) !== bookmark.lastRow;
  const rows = mayHaveGrown ? bookmark.rowsAfter(grid, viewport.origin) : [];
  if (!rows?.some(isData)) return waitForRows(grid, viewport, rows === null, probe);
  walk.misses = 0;
  bookmark.advance(rows, viewport.origin);
  await scrollOn(viewport);
  return toBatch(rows, "scrolled");
}

/** The last row read stays in view, so that the next rows can be joined to it. */
function scrollOn({ box, isVirtual }: Viewport): Promise<void> {
  const margin = Math.min(box.clientHeight / 3, 80);
  return scrollBox(box, isVirtual ? walk.bookmark.offset - margin : box.scrollHeight);
}

/** No new row is drawn: the list has ended, is slow, or has been scrolled past the last row read. */
async function waitForRows(grid: Grid, viewport: Viewport, hasLostPlace: boolean, probe: boolean): Promise<Batch> {
  const { box, isVirtual, roomBelow } = viewport;
  const isAtBottom = box.scrollTop + box.clientHeight >= box.scrollHeight - 2;
  const expectsMore = hasLostPlace || (isVirtual && roomBelow > 0) || isBusy(grid);
  const seemsEnded = isAtBottom && !expectsMore;
  if (seemsEnded && walk.misses > 0) return endOrWheelOn(grid, [], probe && !isVirtual);
  walk.misses++;
  if (walk.misses > MAX_MISSES) {
    throw new Refusal("INCOMPLETE", "the list draws only the rows in view, and scrolling did not draw the next ones");
  }

  // Lists put off drawing and loading until the scrolling has paused, so scrolling again at once would starve them.
  const before = changeCount();
  const lastLookMs = probe ? 500 : 50;
  await nextChange(seemsEnded ? lastLookMs : 300);

  if (hasLostPlace) {
    const hasWaitedEnough = walk.misses % 4 === 0;
    if (isVirtual && hasWaitedEnough) await scrollBox(box, walk.bookmark.offset - box.clientHeight / 2);
  } else if (!isAtBottom && (changeCount() === before || walk.misses > 1)) {
    await scrollBox(box, box.scrollTop + (isVirtual ? box.clientHeight / 4 : box.scrollHeight));
  }
  return toBatch([], "scrolled");
}

/** The end of the rows, unless the wheel brings more. */
async function endOrWheelOn(grid: Grid, rows: Row[], probe: boolean): Promise<Batch> {
  const { bookmark } = walk;
  const wasRedrawn = probe && bookmark.lastRow !== null && (await wheelList(grid, 0.5));
  const fresh = wasRedrawn ? bookmark.rowsAfter(grid, 0) : [];
  if (!fresh) throw new Refusal("INCOMPLETE", "the list draws only the rows in view, and scrolling skipped some");
  bookmark.advance(fresh, 0);
  walk.isWheeled = fresh.some(isData);
  return toBatch([...rows, ...fresh], walk.isWheeled ? "scrolled" : "end");
}

function toBatch(rows: Row[], then: Batch["then"]): Batch {
  const batch: Batch = { rows: [], totals: [], notes: [], then };
  for (const { kind, cells } of rows) {
    if (kind === "data") batch.rows.push(cells);
    if (kind === "total") batch.totals.push(cells);
    if (kind === "note") batch.notes.push(cells.join(""));
  }
  return batch;
}
