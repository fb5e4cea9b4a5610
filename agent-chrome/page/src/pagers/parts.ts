// The pieces that a pager could be made of. `rows` are the table's own, which are never a part of it.

import { UNDRAWN_TAGS } from "../dom/selectors.ts";
import { textOf } from "../dom/text.ts";
import { childrenOf, isWholePage, selfAndAncestors } from "../dom/tree.ts";
import { boxOf, isLaidOut, isVisible } from "../dom/visibility.ts";
import { withPlainDigits } from "../text/numbers.ts";
import { tidy } from "../text/strings.ts";

export const MARKED_PAGER = "[class*=pager i],[class*=pagin i]";
const MAX_BOX_WIDTH = 180;
/** A pager lies within these many pixels of its table. */
const ROOM_BELOW = 120;
const ROOM_ABOVE = 80;

function isLeftOut(el: Element, rows: Set<Element>): boolean {
  return (
    rows.has(el) || UNDRAWN_TAGS.has(el.localName) || el.matches("aside,body > header,[role=banner]") || !isLaidOut(el)
  );
}

/** The text in an element, less rows and drop-downs. A page box reads as its number. */
export function wordsIn(el: Element, rows: Set<Element>): string {
  if (isLeftOut(el, rows) || el.localName === "select") return "";
  if (isNumberBox(el)) return el.value;
  let words = "";
  for (const node of childrenOf(el)) {
    if (node instanceof Element) words += ` ${wordsIn(node, rows)} `;
    else if (node instanceof Text) words += withPlainDigits(node.data);
  }
  return words;
}

/** A small field that holds a number, or nothing. */
export function isNumberBox(el: Element): el is HTMLInputElement {
  if (!(el instanceof HTMLInputElement) || !/^(text|number|tel)$/.test(el.type)) return false;
  return /^\d*$/.test(el.value) && !el.readOnly && !el.matches("[role=combobox]") && el.offsetWidth <= MAX_BOX_WIDTH;
}

/** Everything that could be a pager's control. */
export function pagerParts(el: Element, rows: Set<Element>): Element[] {
  if (isLeftOut(el, rows)) return [];
  const children = childrenOf(el).filter((node) => node instanceof Element);
  const isLeaf = !children.length || el.matches("a,button,input,select,svg,[role=button]");
  if (isLeaf) return isVisible(el) ? [el] : [];
  return children.flatMap((child) => pagerParts(child, rows));
}

/** A control's words, less an icon font's glyphs. */
export function captionOf(el: Element): string {
  return el.localName === "select" ? "" : tidy(withPlainDigits(textOf(el, 40)).replace(/\p{Co}/gu, ""));
}

/** Whether `el` is drawn just under the table, just over it, or in it. */
export function isNear(el: Element, table: Element): boolean {
  const [part, whole] = [boxOf(el), seenBoxOf(table)];
  return part.top < whole.bottom + ROOM_BELOW && part.bottom > whole.top - ROOM_ABOVE;
}

export function isBelow(el: Element, table: Element): boolean {
  const whole = seenBoxOf(table);
  return boxOf(el).top >= (whole.top + whole.bottom) / 2;
}

/** A table may be taller than the box that scrolls it, or leave room in a box of a fixed height. */
function seenBoxOf(table: Element): DOMRect {
  const length = table.textContent.trim().length;
  const wrappers = selfAndAncestors(table, 6).filter(
    (box) => !isWholePage(box) && box.textContent.trim().length <= length,
  );
  return boxOf(wrappers.at(-1) ?? table);
}
