// Carries points from a frame into the document that holds it. Each `id` is that of the frame's element.

import { elementAt } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { nextFrame } from "../dom/waiting.ts";
import { mention } from "../naming/describe.ts";
import { elementOf } from "../naming/refs.ts";
import type { Aimed } from "./aim.ts";
import type { Point } from "./hits.ts";
import { isMoving } from "./movement.ts";

interface FramePlace extends Point {
  scale: number;
  shown: boolean;
}

/** Where a frame's viewport lies in this one. */
export function framePlace(id: number): FramePlace {
  const frame = elementOf(id) as HTMLElement;
  const box = frame.getBoundingClientRect();
  const style = getComputedStyle(frame);
  // `offsetWidth` is rounded, so a difference of less than a pixel is no scaling.
  const scale = Math.abs(box.width - frame.offsetWidth) < 1 ? 1 : box.width / frame.offsetWidth;
  const insetLeft = frame.clientLeft + (parseFloat(style.paddingLeft) || 0);
  const insetTop = frame.clientTop + (parseFloat(style.paddingTop) || 0);
  return { x: box.left + insetLeft * scale, y: box.top + insetTop * scale, scale, shown: isVisible(frame) };
}

/** Carries a point of a frame into this one, if the frame can be hit there. */
export async function aimThrough(id: number, inner: Point): Promise<Aimed> {
  const frame = elementOf(id);
  // The browser routes input by what it last drew.
  await nextFrame();
  await nextFrame();
  if (await isMoving(frame)) return { obstacle: "its frame is moving" };
  const { x, y, scale } = framePlace(id);
  const point = { x: x + inner.x * scale, y: y + inner.y * scale };
  const hit = elementAt(point.x, point.y);
  if (hit === frame) return { point };
  return { obstacle: hit ? `its frame is covered by ${mention(hit)}` : "its frame is out of view" };
}
