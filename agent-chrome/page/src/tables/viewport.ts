// The box that scrolls a table's rows.

import { changeCount, nextChange } from "../dom/changes.ts";
import { canScroll, overflowOf, pageScroller, scrollerOf } from "../dom/scrolling.ts";
import { ancestorsOf, isWholePage, selfAndAncestors } from "../dom/tree.ts";
import { boxOf } from "../dom/visibility.ts";
import { untilQuiet } from "../dom/waiting.ts";
import { bodyRows, type Grid } from "./grid.ts";

export interface Viewport {
  box: Element;
  /** Whether it has room for rows that are not drawn. */
  isVirtual: boolean;
  /** The room under the last drawn row, less two rows for padding. */
  roomBelow: number;
  /** Where the top of its content is now. A row's distance from this does not change with scrolling. */
  origin: number;
}

export function viewportOf(grid: Grid): Viewport {
  const rows = bodyRows(grid).filter((row) => row.textContent.trim());
  const ownScroller = scrollerOf(rows[0]?.parentElement, "vertical");
  const box = ownScroller ?? pageScroller();
  if (!rows.length) return { box, isVirtual: false, roomBelow: 0, origin: 0 };

  const origin = (ownScroller ? boxOf(ownScroller).top : 0) - box.scrollTop;
  const wrapper = wrapperOfRows(grid, rows[0], box);
  const room = wrapper === ownScroller ? { top: origin, bottom: origin + wrapper.scrollHeight } : boxOf(wrapper);
  const first = boxOf(rows[0]);
  const last = boxOf(rows[rows.length - 1]);
  const roomBelow = room.bottom - last.bottom - 2 * last.height;
  const roomForHeadings = (grid.head.length + 2) * Math.max(last.height, first.height);
  const hasSpareRoom = roomBelow > 0 || first.top - room.top > roomForHeadings;
  return { box, origin, roomBelow, isVirtual: overflowOf(box, "vertical") > 1 && hasSpareRoom };
}

/** The room that the rows have is that of their outermost wrapper that holds nothing else. */
function wrapperOfRows(grid: Grid, row: Element, scroller: Element): Element {
  const ancestors = ancestorsOf(row);
  const wrappers = ancestors.slice(0, ancestors.indexOf(scroller) + 1);
  const headLength = grid.body === grid.root ? 0 : grid.root.textContent.length;
  const tableLength = grid.body.textContent.trim().length + headLength;
  return wrappers.findLast((el) => el.textContent.trim().length <= tableLength && !isWholePage(el)) ?? wrappers[0];
}

/**
 * Moves a list that no box of its own scrolls: by a scroll bar beside it, or by the wheel.
 * `heights` is the distance in heights of the list, up if negative. Returns whether the list was redrawn.
 */
export async function wheelList(grid: Grid, heights: number): Promise<boolean> {
  const wrappers = selfAndAncestors(grid.body, 4).filter((box) => !isWholePage(box));
  const neighbours = wrappers.flatMap((box) => [...box.children]);
  const scrollBar = neighbours.find((el) => !el.textContent.trim() && canScroll(el, "vertical"));
  const frame = scrollBar ?? wrappers.find((box) => getComputedStyle(box).overflowY === "hidden");
  const [row] = bodyRows(grid);
  if (!row || !frame) return false;

  const before = changeCount();
  const distance = heights * frame.clientHeight;
  const redrawn = nextChange(120);
  if (scrollBar) scrollBar.scrollBy({ top: distance, behavior: "instant" });
  else row.dispatchEvent(new WheelEvent("wheel", { deltaY: distance, bubbles: true, cancelable: true }));
  await redrawn;
  await untilQuiet(100);
  return changeCount() !== before;
}
