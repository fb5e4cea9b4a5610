// Labels on a screenshot.

import { queryAll } from "../dom/tree.ts";
import { boxOf } from "../dom/visibility.ts";
import { landsOn, pointsOn } from "../input/hits.ts";
import { faceOf, isShown } from "../naming/faces.ts";
import { idOf } from "../naming/refs.ts";
import { isUsable } from "../naming/roles.ts";

const MAX_SPOTS = 1000;
const COLOUR = "#e11d48";
const LABEL_HEIGHT = 14;

let overlay: HTMLElement | null = null;

/** The usable things in view, or on the whole page, with their boxes. */
export function labelSpots(wholePage: boolean): { id: number; box: DOMRect }[] {
  const usable = queryAll("*").filter((el) => isUsable(el) && isShown(el) && (wholePage || isInView(el)));
  return usable.slice(0, MAX_SPOTS).map((el) => ({ id: idOf(el), box: boxOf(faceOf(el)).toJSON() }));
}

function isInView(el: Element): boolean {
  return pointsOn(faceOf(el)).some((point) => landsOn(el, point));
}

/** Draws boxes over the page. An empty list takes them away. */
export function drawMarks(marks: { label: string; box: DOMRect }[]): void {
  overlay?.remove();
  overlay = null;
  if (!marks.length) return;
  overlay = document.createElement("div");
  overlay.style.cssText = "all:initial;position:absolute;left:0;top:0;overflow:visible;pointer-events:none";
  const root = overlay.attachShadow({ mode: "closed" });
  for (const { label, box } of marks) root.append(markFor(label, box));
  // The top layer lies above modal dialogs too.
  overlay.popover = "manual";
  document.documentElement.append(overlay);
  overlay.showPopover();
}

function markFor(label: string, box: DOMRect): HTMLElement {
  const frame = document.createElement("div");
  const place = `left:${box.x + scrollX}px;top:${box.y + scrollY}px;width:${box.width}px;height:${box.height}px`;
  frame.style.cssText = `position:absolute;outline:2px solid ${COLOUR};${place}`;

  const tag = frame.appendChild(document.createElement("span"));
  const top = box.y < LABEL_HEIGHT ? 0 : -LABEL_HEIGHT;
  const look = `background:${COLOUR};color:#fff;font:bold 12px/${LABEL_HEIGHT}px sans-serif;white-space:pre`;
  tag.style.cssText = `position:absolute;left:-2px;top:${top}px;${look}`;
  tag.textContent = label && ` ${label} `;
  return frame;
}
