// Where a click can be aimed, and what it then counts as.

import { distanceBetween } from "../dom/presence.ts";
import { elementAt, selfAndAncestors, shadowOf } from "../dom/tree.ts";
import { boxOf, imageOf } from "../dom/visibility.ts";
import { faceOf, labelsOf } from "../naming/faces.ts";
import { isUsable } from "../naming/roles.ts";
import { isAimedAtBareSpot, spotOn } from "./spots.ts";

export interface Point {
  x: number;
  y: number;
}

/** Places in a box to try, as parts of its width and height. The middle may be covered when an edge is not. */
const SPOTS = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.15],
  [0.5, 0.85],
  [0.05, 0.1],
  [0.95, 0.9],
];
/** Text that wraps has a box for each line. */
const MAX_LINES_TRIED = 4;

/** Whether a click at the point counts as one on `el`. */
export function landsOn(el: Element, point: Point): boolean {
  const path = selfAndAncestors(slotAt(point) ?? elementAt(point.x, point.y));
  if (isAimedAtBareSpot(el)) return path[0] === el;
  const faces = [el, faceOf(el), ...labelsOf(el)];
  const at = path.findIndex((part) => faces.includes(part));
  if (at < 0) return false;
  // A link inside a check box's label, or a button inside a row, is something else.
  const inside = path.slice(0, at);
  if (path[at] === el) return !isUsable(el) || !inside.some(isSeparateControl);
  return !inside.some((part) => part.matches("a[href],button"));
}

/** The browser names the host for a point on text that the host has put into a slot. */
function slotAt({ x, y }: Point): Element | undefined {
  const host = elementAt(x, y);
  const slots = [...((host && shadowOf(host))?.querySelectorAll("slot") ?? [])];
  return slots.find((slot) => slot.assignedNodes().some((node) => node instanceof Text && isOnText(node, { x, y })));
}

function isOnText(text: Text, { x, y }: Point): boolean {
  const range = new Range();
  range.selectNode(text);
  return [...range.getClientRects()].some((box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
}

/** A link or button, unless it is only the inside of a tab, a menu item or the like. */
function isSeparateControl(el: Element): boolean {
  const wrappers = "[role=tab],[role=menuitem],[role=option],[role=treeitem],[role=button],[role=link],a,button";
  return el.matches("a[href],button") && !el.parentElement?.matches(wrappers);
}

/** Points on the element that are in view, the middle first. */
export function pointsOn(el: Element): Point[] {
  if (el instanceof HTMLAreaElement) return [middleOfArea(el)];
  const lines = [...el.getClientRects()].filter((box) => box.width && box.height);
  const boxes = lines.length ? lines.slice(0, MAX_LINES_TRIED) : [boxOf(el)];
  return boxes.flatMap(pointsInView);
}

/** Points on the part of `el` that is meant, if a part is. */
export function pointsOnSpot(el: Element): Point[] | null {
  const spot = spotOn(el);
  if (!spot) return null;
  if ("dx" in spot) return [{ x: boxOf(el).left + spot.dx, y: boxOf(el).top + spot.dy }];
  // The words of an icon are often pushed out of its box.
  const lines = [...spot.getClientRects()].filter((box) => box.width && box.height && !distanceBetween(box, boxOf(el)));
  return lines.length ? lines.slice(0, MAX_LINES_TRIED).flatMap(pointsInView) : null;
}

function pointsInView(box: DOMRect): Point[] {
  const left = Math.max(box.left, 0);
  const top = Math.max(box.top, 0);
  const width = Math.min(box.right, innerWidth) - left;
  const height = Math.min(box.bottom, innerHeight) - top;
  if (width <= 0 || height <= 0) return [];
  return SPOTS.map(([across, down]) => ({ x: left + width * across, y: top + height * down }));
}

function middleOfArea(area: HTMLAreaElement): Point {
  const { left, top } = boxOf(imageOf(area) ?? area);
  const numbers = area.coords.split(/[\s,]+/).map(Number);
  // A circle's third number is its radius.
  const coordinates = area.shape.startsWith("circ") ? numbers.slice(0, 2) : numbers;
  const sums = [0, 0];
  for (const [at, coordinate] of coordinates.entries()) sums[at % 2] += coordinate;
  const corners = coordinates.length / 2;
  return { x: left + sums[0] / corners, y: top + sums[1] / corners };
}
