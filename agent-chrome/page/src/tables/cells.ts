// A cell's exact text.

import { FIELDS, UNDRAWN_TAGS } from "../dom/selectors.ts";
import { childrenOf } from "../dom/tree.ts";
import { checkedOf } from "../naming/states.ts";
import { fieldText } from "../naming/values.ts";
import { tidy } from "../text/strings.ts";

/** Stands for a space that the page keeps, while the others are collapsed. */
const KEPT_SPACE = "\0";
/** Stands for the edge of a block. Several in a row make one line break. */
const BLOCK_EDGE = "\r";

/** Line breaks stay; a field gives its value. */
export function cellText(cell: Element): string {
  const text = markedText(cell)
    .replace(/ *\r[\r ]*/g, "\n")
    .replace(/ +/g, " ")
    .replace(/ ?\n ?/g, "\n")
    .trim()
    .replaceAll(KEPT_SPACE, " ");
  if (text) return drawnSign(cell) + text;
  return tidy(cell.querySelector("img[alt]")?.getAttribute("alt"));
}

function markedText(cell: Element): string {
  const only = cell.firstChild;
  if (only instanceof Text && !only.nextSibling) return flowText(only, cell);
  // The cells under a fixed column are hidden by `visibility`, and still hold the text.
  return contentText(cell, false).trim() || contentText(cell, true);
}

function flowText(node: Text, parent: Element): string {
  const hasSpacing = /\s\s|[\n\t]/.test(node.data.trim());
  const keepsSpacing = hasSpacing && getComputedStyle(node.parentElement ?? parent).whiteSpace.startsWith("pre");
  return keepsSpacing ? node.data.replaceAll(" ", KEPT_SPACE) : node.data.replace(/[ \t\r\n\f]+/g, " ");
}

function contentText(parent: Element, withInvisible: boolean): string {
  let text = "";
  for (const node of childrenOf(parent)) {
    if (node instanceof Text) text += flowText(node, parent);
    else if (node instanceof Element) text += elementText(node, parent, withInvisible);
  }
  return text;
}

function elementText(el: Element, parent: Element, withInvisible: boolean): string {
  if (UNDRAWN_TAGS.has(el.localName) || el.localName === "svg") return "";
  if (el.localName === "br") return "\n";
  const style = getComputedStyle(el);
  if (style.display === "none" || (!withInvisible && style.visibility !== "visible")) return "";
  if (el.matches(FIELDS)) {
    const checked = checkedOf(el);
    if (checked === null) return fieldText(el);
    return checked ? "✓" : "";
  }
  const isInline = /^(inline|contents)/.test(style.display);
  const hasOwnLine = !isInline && !/flex/.test(getComputedStyle(parent).display) && style.float === "none";
  const text = contentText(el, withInvisible);
  return hasOwnLine ? BLOCK_EDGE + text + BLOCK_EDGE : text;
}

/** A minus that a style sheet draws before an amount. */
function drawnSign(cell: Element): string {
  for (const el of [cell, cell.firstElementChild]) {
    if (el?.hasAttribute("class") && /^"[-−]"$/.test(getComputedStyle(el, "::before").content)) return "-";
  }
  return "";
}
