// The areas that a screenshot can take. A `DOMRect` reaches the driver only as a plain object, hence `toJSON`.

import { pageScroller } from "../dom/scrolling.ts";
import { boxOf, isVisible } from "../dom/visibility.ts";
import { mention } from "../naming/describe.ts";
import { faceOf } from "../naming/faces.ts";
import { elementOf } from "../naming/refs.ts";
import { Refusal } from "../refusal.ts";

/** The part of the page that is in view, and the whole of it. */
export function pageBoxes(): { shown: DOMRect; whole: DOMRect } {
  const { scrollWidth, scrollHeight } = pageScroller();
  return {
    shown: new DOMRect(scrollX, scrollY, innerWidth, innerHeight).toJSON(),
    whole: new DOMRect(0, 0, scrollWidth, scrollHeight).toJSON(),
  };
}

/** With `reveal`, the element is first scrolled into view. */
export function elementBox(id: number, reveal: boolean): DOMRect {
  const face = faceOf(elementOf(id));
  if (!isVisible(face)) throw new Refusal("NOT_ACTIONABLE", `${mention(face)} is hidden`);
  if (reveal) face.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  return boxOf(face).toJSON();
}
