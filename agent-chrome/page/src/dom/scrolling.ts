// Boxes that scroll.

import { nextChange } from "./changes.ts";
import { noteCause } from "./timers.ts";
import { selfAndAncestors } from "./tree.ts";
import { untilQuiet } from "./waiting.ts";

export type Axis = "vertical" | "horizontal";

/** The box that scrolls the page as a whole. */
export function pageScroller(): Element {
  return document.scrollingElement ?? document.documentElement;
}

/** How many pixels of the box's content do not fit in it. */
export function overflowOf(box: Element, axis: Axis): number {
  return axis === "vertical" ? box.scrollHeight - box.clientHeight : box.scrollWidth - box.clientWidth;
}

export function canScroll(box: Element, axis: Axis): boolean {
  if (overflowOf(box, axis) < 2 || !box.clientHeight) return false;
  const ownsViewport = box === document.body && getComputedStyle(document.documentElement).overflow === "visible";
  if (ownsViewport) return false;
  const style = getComputedStyle(box);
  return /auto|scroll|hidden/.test(axis === "vertical" ? style.overflowY : style.overflowX);
}

/** The nearest box around `el` that scrolls along an axis. */
export function scrollerOf(el: Element | null | undefined, axis: Axis): Element | undefined {
  return selfAndAncestors(el).find((box) => box !== document.documentElement && canScroll(box, axis));
}

/** Scrolls a box, and returns once a list that draws only what is in view has had its turn. */
export async function scrollBox(box: Element, to: { top?: number; left?: number }): Promise<void> {
  const redrawn = nextChange(50);
  noteCause();
  box.scrollTo({ ...to, behavior: "instant" });
  const target = box === document.scrollingElement ? document : box;
  target.dispatchEvent(new Event("scroll", { bubbles: true }));
  await redrawn;
  await untilQuiet(100);
}
