// What scrolls a table's rows: a box around them, a scroll bar beside them, or the wheel.

import { changeCount, nextChange } from "../dom/changes.ts";
import { type Axis, canScroll, overflowOf, pageScroller, scrollerOf } from "../dom/scrolling.ts";
import { noteCause } from "../dom/timers.ts";
import { ancestorsOf, isWholePage, isWithin, selfAndAncestors } from "../dom/tree.ts";
import { boxOf, isSameBox } from "../dom/visibility.ts";
import { untilQuiet } from "../dom/waiting.ts";
import { type Listing, textOfRow } from "./listing.ts";

export interface Viewport {
  box: Element;
  /** Whether it has room for rows that are not drawn. */
  isVirtual: boolean;
  /** The box only cuts the rows off. A script moves them, for a scroll bar beside them or for the wheel. */
  isScripted?: boolean;
  /** The room under the last drawn row, less two rows for padding. */
  roomBelow: number;
  /** Where the top of its content is now. A row's distance from this does not change with scrolling. */
  origin: number;
}

/** A grid's own boxes reach this many levels beyond the one around its rows and headings. */
const WRAPPER_LEVELS = 3;
/** One notch of a wheel, in the unit of the old event. */
const NOTCH = 120;

export function viewportOf(listing: Listing): Viewport {
  const viewport = scrolledViewportOf(listing);
  const isScripted = viewport.box !== pageScroller() && isMovedByScript(viewport.box, listing);
  return isScripted ? { ...viewport, isVirtual: false, isScripted, origin: 0 } : viewport;
}

/** For a list that is known to follow the box around it. */
export function scrolledViewportOf(listing: Listing): Viewport {
  const first = listing.rows.find(textOfRow)?.[0];
  const ownScroller = first && scrollerAround(listing.rows.find(textOfRow) ?? []);
  // In a box that scrolls, an empty row holds the place of one to come. Elsewhere it only fills up a page.
  const lastParts = listing.rows.findLast((parts) => (!ownScroller || textOfRow(parts)) && !isPinned(parts[0], first));
  const box = ownScroller ?? pageScroller();
  if (!first || !lastParts) return { box, isVirtual: false, roomBelow: 0, origin: 0 };

  const origin = (ownScroller ? boxOf(ownScroller).top : 0) - box.scrollTop;
  const scrolled = listing.rows.find(textOfRow)?.find((part) => isWithin(part, box)) ?? first;
  const wrapper = wrapperOfRows(listing, scrolled, box);
  const room = wrapper === ownScroller ? { top: origin, bottom: origin + wrapper.scrollHeight } : boxOf(wrapper);
  const top = boxOf(first);
  const last = boxOf(lastParts[0]);
  const roomBelow = room.bottom - last.bottom - 2 * last.height;
  const roomForHeadings = (Math.min(listing.headRows.length, 3) + 2) * Math.max(last.height, top.height);
  const hasSpareRoom = roomBelow > 0 || top.top - room.top > roomForHeadings;
  return { box, origin, roomBelow, isVirtual: overflowOf(box, "vertical") > 1 && hasSpareRoom };
}

function isMovedByScript(box: Element, listing: Listing): boolean {
  if (getComputedStyle(box).overflowY !== "hidden") return false;
  const [first, last] = [listing.rows[0], listing.rows[listing.rows.length - 1]].map(([row]) => boxOf(row));
  const holdsOnlyRows = box.scrollHeight < last.bottom - first.top + 3 * first.height;
  return holdsOnlyRows || scrollBarOf(listing, "vertical") !== undefined;
}

/** A row of totals may stay in place, outside the box that scrolls the others. */
function isPinned(row: Element, first: Element | undefined): boolean {
  const scroller = scrollerOf(first?.parentElement, "vertical");
  return scroller !== undefined && !isWithin(row, scroller);
}

/** A box that a person can scroll comes before one that only follows it, as that of frozen columns does. */
function scrollerAround(parts: Element[]): Element | undefined {
  const all = parts
    .flatMap((part) => ancestorsOf(part))
    .filter((box) => box !== document.documentElement && canScroll(box, "vertical"));
  const nearest = scrollerOf(ancestorsOf(parts[0], 1)[0], "vertical");
  const isOnlyCutOff = nearest && getComputedStyle(nearest).overflowY === "hidden";
  const better = isOnlyCutOff
    ? all.find((box) => getComputedStyle(box).overflowY !== "hidden" && box.scrollHeight >= nearest.scrollHeight - 40)
    : undefined;
  return better ?? nearest;
}

/** The room that the rows have is that of their outermost wrapper that holds nothing else. */
function wrapperOfRows(listing: Listing, row: Element, scroller: Element): Element {
  const ancestors = ancestorsOf(row);
  const wrappers = ancestors.slice(0, ancestors.indexOf(scroller) + 1);
  const ownLength = listing.box.textContent.trim().length;
  return wrappers.findLast((el) => el.textContent.trim().length <= ownLength && !isWholePage(el)) ?? wrappers[0] ?? row;
}

/** The boxes around the rows that belong to the grid, from the inside out. */
export function boxesAround(listing: Listing): Element[] {
  const path = ancestorsOf(listing.rows[0]?.[0]);
  return path.slice(0, path.indexOf(listing.box) + 1 + WRAPPER_LEVELS).filter((box) => !isWholePage(box));
}

/** Where the boxes around the rows cut them off. */
export function bottomOfView(listing: Listing): number {
  const cutting = boxesAround(listing).filter((box) => getComputedStyle(box).overflowY !== "visible");
  return Math.min(...cutting.map((box) => boxOf(box).bottom));
}

/** An empty box in the grid that scrolls, and that the rows follow. */
export function scrollBarOf(listing: Listing, axis: Axis): Element | undefined {
  const neighbours = boxesAround(listing).flatMap((box) => [...box.children]);
  const empty = neighbours.filter(
    (el) => !el.textContent.trim() && !el.matches("textarea,select") && !isWithin(listing.rows[0][0], el),
  );
  const parts = empty.flatMap((el) => [el, ...el.querySelectorAll("div")]);
  return parts.find(
    (el) => canScroll(el, axis) && getComputedStyle(el)[axis === "vertical" ? "overflowY" : "overflowX"] !== "hidden",
  );
}

/** Turns the wheel over the rows. Returns whether they moved. Old libraries listen only for the event's old name. */
export function sendWheel(listing: Listing, { deltaX = 0, deltaY = 0 }: WheelEventInit): Promise<boolean> {
  const row = listing.rows[listing.rows.length >> 1]?.[0];
  const notches = { wheelDeltaX: -Math.sign(deltaX) * NOTCH, wheelDeltaY: -Math.sign(deltaY) * NOTCH };
  const turn = { deltaX, deltaY, ...notches, bubbles: true, cancelable: true, composed: true };
  return movesRows(
    row,
    () => row.dispatchEvent(new WheelEvent("wheel", turn)) && row.dispatchEvent(new WheelEvent("mousewheel", turn)),
  );
}

async function movesRows(row: Element | undefined, move: () => void): Promise<boolean> {
  if (!row) return false;
  const [changes, place] = [changeCount(), boxOf(row)];
  const redrawn = nextChange(120);
  noteCause();
  move();
  await redrawn;
  await untilQuiet(100);
  return changeCount() !== changes || !isSameBox(boxOf(row), place);
}

/** Whether a scroll bar beside the rows can go further down. */
export function canScrollBarGoOn(listing: Listing): boolean {
  const bar = listing.rows.length ? scrollBarOf(listing, "vertical") : undefined;
  return bar !== undefined && bar.scrollTop < overflowOf(bar, "vertical") - 2;
}

/**
 * Moves a list that no box of its own scrolls: by a scroll bar beside it, or by the wheel. Without `probe`, the wheel is
 * tried only where rows are cut off. `heights` is the distance in heights of the list, up if negative.
 * Returns whether the list was redrawn.
 */
export async function wheelList(listing: Listing, heights: number, probe: boolean): Promise<boolean> {
  const last = listing.rows.at(-1)?.[0];
  if (!last) return false;
  const scrollBar = scrollBarOf(listing, "vertical");
  if (scrollBar)
    return movesRows(last, () => scrollBar.scrollBy({ top: heights * scrollBar.clientHeight, behavior: "instant" }));

  const frames = selfAndAncestors(last).filter(
    (box) => boxesAround(listing).includes(box) && getComputedStyle(box).overflowY === "hidden",
  );
  const frame = frames.sort((a, b) => a.clientHeight - b.clientHeight).at(0);
  if (!frame) return false;
  const edges = boxOf(frame);
  const areRowsCutOff = boxOf(last).bottom > edges.bottom + 2 || boxOf(listing.rows[0][0]).top < edges.top - 2;
  return (probe || areRowsCutOff) && sendWheel(listing, { deltaY: heights * frame.clientHeight });
}
