// What a person can really see and point at. Libraries hide things in many ways that leave them laid out.

import { childrenOf } from "./tree.ts";
import { UNDRAWN_TAGS } from "./selectors.ts";
import { boxOf, isVisible } from "./visibility.ts";

/** False for an input that is shrunk, clipped or moved off the page to hide it. */
export function canBePointedAt(el: Element): boolean {
  const box = el.getBoundingClientRect();
  if (box.width <= 2 || box.height <= 2 || isOffPage(box) || !isVisible(el)) return false;
  const style = getComputedStyle(el);
  return style.pointerEvents !== "none" && style.clip === "auto" && style.clipPath === "none";
}

function isOffPage(box: DOMRect): boolean {
  return box.right + scrollX < -1000 || box.bottom + scrollY < -1000 || (box.right <= 0 && box.width < 50);
}

/** Whether a style hides an element with all that is in it. */
function hidesAll(style: CSSStyleDeclaration): boolean {
  if (style.display === "none" || style.opacity === "0") return true;
  return /^rect\([01]px, [01]px, [01]px/.test(style.clip) || /^inset\((50|100)%/.test(style.clipPath);
}

/** The nodes under `root` in reading order, less those that a style hides and those under what `skips` names. */
export function* presentNodes(root: Element, skips?: (el: Element) => boolean): Generator<Element | Text> {
  for (const node of childrenOf(root)) {
    if (node instanceof Text) yield node;
    if (!(node instanceof Element) || UNDRAWN_TAGS.has(node.localName) || skips?.(node)) continue;
    if (hidesAll(getComputedStyle(node))) continue;
    yield node;
    if (!node.matches("select,textarea,svg")) yield* presentNodes(node, skips);
  }
}

export function isInSight(el: Element): boolean {
  const box = boxOf(el);
  return box.width > 1 && box.height > 1 && !isOffPage(box) && isVisible(el);
}

/** The elements under `root` that can be seen. */
export function presentIn(root: Element, selector: string = "*"): Element[] {
  const elements = [...presentNodes(root)].filter((node) => node instanceof Element);
  return elements.filter((el) => el.matches(selector) && isInSight(el));
}

/** The gap between two boxes, in pixels. */
export function distanceBetween(a: DOMRect, b: DOMRect): number {
  const across = Math.max(0, a.left - b.right, b.left - a.right);
  const down = Math.max(0, a.top - b.bottom, b.top - a.bottom);
  return across + down;
}

export function middleOf(box: DOMRect): { x: number; y: number } {
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}

export function classOf(el: Element): string {
  return el.getAttribute("class") ?? "";
}
