// The pieces that a pager could be made of. `rows` are the table's own, which are never a part of it.

import { UNDRAWN_TAGS } from "../dom/selectors.ts";
import { textOf } from "../dom/text.ts";
import { childrenOf } from "../dom/tree.ts";
import { isLaidOut, isVisible } from "../dom/visibility.ts";
import { tidy } from "../text/strings.ts";

function isLeftOut(el: Element, rows: Set<Element>): boolean {
  return (
    rows.has(el) || UNDRAWN_TAGS.has(el.localName) || el.matches("aside,body > header,[role=banner]") || !isLaidOut(el)
  );
}

/** The text in an element, less rows and drop-downs. */
export function wordsIn(el: Element, rows: Set<Element>): string {
  if (isLeftOut(el, rows) || el.localName === "select") return "";
  let words = "";
  for (const node of childrenOf(el)) {
    if (node instanceof Element) words += ` ${wordsIn(node, rows)} `;
    else if (node instanceof Text) words += node.data;
  }
  return words;
}

/** Everything that could be a pager's control. */
export function pagerParts(el: Element, rows: Set<Element>): Element[] {
  if (isLeftOut(el, rows)) return [];
  const children = childrenOf(el).filter((node) => node instanceof Element);
  const isLeaf = !children.length || el.matches("a,button,input,select,[role=button]");
  if (isLeaf) return isVisible(el) ? [el] : [];
  return children.flatMap((child) => pagerParts(child, rows));
}

/** A control's words, less an icon font's glyphs. */
export function captionOf(el: Element): string {
  return el.localName === "select" ? "" : tidy(textOf(el, 40).replace(/\p{Co}/gu, ""));
}
