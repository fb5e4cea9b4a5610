// The `scroll` op.

import { type Axis, canScroll, overflowOf, pageScroller, scrollerOf } from "../dom/scrolling.ts";
import { nextFrame } from "../dom/waiting.ts";
import { elementOf } from "../naming/refs.ts";

type Direction = "up" | "down" | "left" | "right";

interface Scrolled {
  x: number;
  y: number;
  moved: boolean;
  atEnd: boolean;
}

/** The part of a box that one step scrolls by. The rest stays in view, so that the reader keeps its place. */
const STEP = 0.8;

/** Scrolls the box around an element, or else the page's main scrolling box. With no direction, shows the element. */
export async function scrollAround(
  id: number | null,
  direction: Direction | null,
  amount: number | null,
): Promise<Scrolled> {
  const el = id === null ? null : elementOf(id);
  const axis = direction === "left" || direction === "right" ? "horizontal" : "vertical";
  const isVertical = axis === "vertical";
  const isBackward = direction === "up" || direction === "left";
  const box = boxToScroll(el, direction, axis) ?? pageScroller();
  const { scrollLeft, scrollTop } = box;

  if (direction) {
    const distance = amount ?? STEP * (isVertical ? box.clientHeight : box.clientWidth);
    box.scrollBy({ [isVertical ? "top" : "left"]: isBackward ? -distance : distance, behavior: "instant" });
  } else {
    el?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  }
  await nextFrame();

  const position = isVertical ? box.scrollTop : box.scrollLeft;
  return {
    x: Math.round(box.scrollLeft),
    y: Math.round(box.scrollTop),
    moved: scrollLeft !== box.scrollLeft || scrollTop !== box.scrollTop,
    atEnd: isBackward ? position <= 0 : position >= overflowOf(box, axis) - 1,
  };
}

function boxToScroll(el: Element | null, direction: Direction | null, axis: Axis): Element | undefined {
  if (el) {
    const inside = direction ? largestScrollerIn(el, axis) : undefined;
    return inside ?? scrollerOf(el, axis);
  }
  const page = pageScroller();
  return overflowOf(page, axis) > 1 ? page : largestScrollerIn(page, axis);
}

function largestScrollerIn(outer: Element, axis: Axis): Element | undefined {
  const page = pageScroller();
  const boxes = [outer, ...outer.querySelectorAll("*")].filter((box) => box !== page && canScroll(box, axis));
  boxes.sort((a, b) => b.clientHeight * b.clientWidth - a.clientHeight * a.clientWidth);
  return boxes[0];
}
