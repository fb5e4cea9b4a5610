// A cell's exact text.

import { FIELDS, UNDRAWN_TAGS } from "../dom/selectors.ts";
import { attributesOf } from "../dom/text.ts";
import { childrenOf } from "../dom/tree.ts";
import { isLaidOut } from "../dom/visibility.ts";
import { checkedOf } from "../naming/states.ts";
import { fieldText } from "../naming/values.ts";
import { tidy } from "../text/strings.ts";

/** Stands for a space that the page keeps, while the others are collapsed. */
const KEPT_SPACE = "\0";
/** Stands for the edge of a block. Several in a row make one line break. */
const BLOCK_EDGE = "\r";

const ICON_FONT = /icon|symbols|awesome/i;
/** What a heading shows of its sorting: arrows, and the glyphs of icon fonts. */
const SORT_MARKS = /[\p{Co}▲▼△▽▴▾↑↓↕⇅⇵⬆⬇]/gu;

/** Which elements are left out of a text. */
type Omits = (el: Element, style: CSSStyleDeclaration) => boolean;

/** Line breaks stay; a field gives its value, and an icon that stands alone its name. */
export function cellText(cell: Element): string {
  const text = drawnText(cell, isIconWord);
  if (!cell.firstElementChild && !text) return "";
  return /^\p{Co}*$/u.test(text) ? iconNames(cell) : drawnSign(cell) + text;
}

/** A heading's words alone, without its filter, its sorting and what only a screen reader is told. */
export function headingText(cell: Element): string {
  const words = tidy(drawnText(cell, isNoPartOfHeading).replace(SORT_MARKS, ""));
  if (words || cell.querySelector(`${FIELDS},[role=checkbox],[role=columnheader],[class*=filter i]`)) return words;
  return tidy(cellText(cell).replace(SORT_MARKS, ""));
}

/** The address that a cell links to; "" if it links to none. */
export function linkIn(cell: Element): string {
  const links = [cell.closest("a"), ...cell.querySelectorAll("a")];
  const toPages = links.filter(
    (link) => link && /^(https?|mailto):/.test(link.href) && !/^#?$/.test(link.getAttribute("href") ?? ""),
  );
  return toPages[0]?.href ?? "";
}

/** What sets a row off from others, as far as its weight and colour do. */
export function lookOf(row: Element, cell: Element | undefined): string {
  if (!cell) return "";
  const { fontWeight } = getComputedStyle(cell.querySelector("b,strong") ?? cell);
  return [fontWeight, getComputedStyle(cell).backgroundColor, getComputedStyle(row).backgroundColor].join();
}

/** An icon font draws a word such as "arrow_upward" as a picture. */
function isIconWord(el: Element, style: CSSStyleDeclaration): boolean {
  if (el.firstElementChild || !/^[a-z_\d]+$/.test(el.textContent.trim())) return false;
  return (
    ICON_FONT.test(style.fontFamily.split(",")[0]) || /material-(icons|symbols)/.test(el.getAttribute("class") ?? "")
  );
}

function isNoPartOfHeading(el: Element, style: CSSStyleDeclaration): boolean {
  if (isIconWord(el, style) || el.matches("[role=columnheader] [role=columnheader],[role=combobox],[role=tooltip]"))
    return true;
  if (el.matches(FIELDS)) return !el.matches("[type=button],[type=submit]");
  const isForScreenReader = style.position === "absolute" && el.clientWidth <= 1 && style.overflow !== "visible";
  const isSortOrder = /sort|badge/i.test(el.getAttribute("class") ?? "") && /^\d$/.test(el.textContent.trim());
  return isForScreenReader || isSortOrder;
}

function iconNames(cell: Element): string {
  if (cell.querySelector(`${FIELDS},[role=checkbox]`)) return "";
  const named = [...cell.querySelectorAll("[alt],[aria-label],[title],svg:has(> title)")].filter(isLaidOut);
  const outermost = named.filter((el) => !named.some((other) => other !== el && other.contains(el)));
  const names = outermost.map((el) => {
    const stated = attributesOf(el, ["alt", "aria-label", "title"]).find(Boolean);
    return stated ?? el.querySelector("title")?.textContent ?? "";
  });
  return (
    tidy(names.join(" ")) || tidy(cell.getAttribute("title")) || drawnText(cell, () => false).replace(/\p{Co}/gu, "")
  );
}

function drawnText(cell: Element, omits: Omits): string {
  return markedText(cell, omits)
    .replace(/ *\r[\r ]*/g, "\n")
    .replace(/ +/g, " ")
    .replace(/ ?\n ?/g, "\n")
    .trim()
    .replaceAll(KEPT_SPACE, " ");
}

function markedText(cell: Element, omits: Omits): string {
  const only = cell.firstChild;
  if (only instanceof Text && !only.nextSibling) return flowText(only, cell);
  // The cells under a fixed column are hidden by `visibility`, and still hold the text.
  return contentText(cell, omits, false).trim() || contentText(cell, omits, true);
}

function flowText(node: Text, parent: Element): string {
  const hasSpacing = /\s\s|[\n\t]/.test(node.data.trim());
  const keepsSpacing = hasSpacing && getComputedStyle(node.parentElement ?? parent).whiteSpace.startsWith("pre");
  return keepsSpacing ? node.data.replaceAll(" ", KEPT_SPACE) : node.data.replace(/[ \t\r\n\f]+/g, " ");
}

function contentText(parent: Element, omits: Omits, withInvisible: boolean): string {
  let text = "";
  for (const node of childrenOf(parent)) {
    if (node instanceof Text) text += flowText(node, parent);
    else if (node instanceof Element) text += elementText(node, parent, omits, withInvisible);
  }
  return text;
}

function elementText(el: Element, parent: Element, omits: Omits, withInvisible: boolean): string {
  if (UNDRAWN_TAGS.has(el.localName) || el.localName === "svg") return "";
  if (el.localName === "br") return "\n";
  const style = getComputedStyle(el);
  if (style.display === "none" || (!withInvisible && style.visibility !== "visible") || omits(el, style)) return "";
  if (el.matches(FIELDS)) {
    const checked = checkedOf(el);
    if (checked === null) return fieldText(el);
    return checked ? "✓" : "";
  }
  const isInline = /^(inline|contents)/.test(style.display);
  const hasOwnLine = !isInline && !/flex/.test(getComputedStyle(parent).display) && style.float === "none";
  const text = contentText(el, omits, withInvisible);
  return hasOwnLine ? BLOCK_EDGE + text + BLOCK_EDGE : text;
}

/** A minus that a style sheet draws before an amount. */
function drawnSign(cell: Element): string {
  for (const el of [cell, cell.firstElementChild]) {
    if (el?.hasAttribute("class") && /^"[-−]"$/.test(getComputedStyle(el, "::before").content)) return "-";
  }
  return "";
}
