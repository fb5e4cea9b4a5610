// Where an element is drawn, and whether it can be seen.

import { isWholePage, parentOf, selfAndAncestors, shadowOf } from "./tree.ts";

/** The element's box, or that of its content if it has none of its own. */
export function boxOf(el: Element): DOMRect {
  const box = el.getBoundingClientRect();
  if (box.width && box.height) return box;
  const contentSpillsOut = /^(visible)?$/.test(getComputedStyle(el).overflow);
  if (!contentSpillsOut) return box;
  const range = new Range();
  range.selectNodeContents(shadowOf(el) ?? el);
  return range.getBoundingClientRect();
}

export function isSameBox(a: DOMRect, b: DOMRect): boolean {
  const moved = Math.abs(a.x - b.x) + Math.abs(a.y - b.y);
  const resized = Math.abs(a.width - b.width) + Math.abs(a.height - b.height);
  return moved + resized < 0.1;
}

/** Whether the element takes part in the layout. */
export function isLaidOut(el: Element): boolean {
  return el.checkVisibility() || (el.isConnected && getComputedStyle(el).display === "contents");
}

export function isVisible(el: Element): boolean {
  if (el instanceof HTMLAreaElement) {
    const image = imageOf(el);
    return image !== undefined && isVisible(image);
  }
  if (!isPainted(el)) return false;
  const box = boxOf(el);
  return box.width > 0 && box.height > 0 && !isFoldedAway(el);
}

export function isVisibleText(text: Text): boolean {
  const parent = parentOf(text);
  if (!parent || !isPainted(parent) || isFoldedAway(parent)) return false;
  const range = new Range();
  range.selectNode(text);
  return range.getClientRects().length > 0;
}

function isPainted(el: Element): boolean {
  if (el.checkVisibility({ visibilityProperty: true })) return true;
  // The browser calls `display: contents` invisible, though its content is drawn.
  return isLaidOut(el) && getComputedStyle(el).visibility === "visible";
}

/** Whether a box of no size around the element cuts it off. */
function isFoldedAway(el: Element): boolean {
  for (let box = el.parentElement; box && !isWholePage(box); box = box.parentElement) {
    if (box.clientHeight && box.clientWidth) continue;
    const { overflow, display, position } = getComputedStyle(box);
    if (overflow === "visible" || /^(inline|contents)$/.test(display)) continue;
    const escapingPositions = position === "static" ? /fixed|absolute/ : /fixed/;
    const path = selfAndAncestors(el);
    const insideBox = path.slice(0, path.indexOf(box));
    return !insideBox.some((part) => escapingPositions.test(getComputedStyle(part).position));
  }
  return false;
}

/** The picture that an image map's area lies on. */
export function imageOf(area: HTMLAreaElement): HTMLImageElement | undefined {
  const useMap = `#${area.closest("map")?.name}`;
  return [...document.images].find((image) => image.useMap === useMap);
}

/** Whether a border or a shadow sets the element off. */
export function hasOutline(el: Element): boolean {
  const style = getComputedStyle(el);
  return parseFloat(style.borderBottomWidth) > 0 || style.boxShadow !== "none";
}
