// Turns elements into lines, lazily, so that a reading can stop at its budget.

import { CONTROLS, FIELDS, UNDRAWN_TAGS } from "../dom/selectors.ts";
import { textOf } from "../dom/text.ts";
import { childrenOf, isWholePage } from "../dom/tree.ts";
import { isLaidOut, isVisible } from "../dom/visibility.ts";
import { isShown, shellOf } from "../naming/faces.ts";
import { nameOf } from "../naming/names.ts";
import { idOf } from "../naming/refs.ts";
import { CHECKED_ROLES, hasClickListener, hasHandler, LABELLED_ROLES, roleOf, USABLE_ROLES } from "../naming/roles.ts";
import { fieldText } from "../naming/values.ts";
import { Refusal } from "../refusal.ts";
import { bareLabel, escapeRefs, refMark, squash, tidy } from "../text/strings.ts";
import { controlLine } from "./control-line.ts";
import { pictureNote } from "./pictures.ts";

/** A line, or the element of a frame whose content belongs here. */
export type Line = string | Element;

export interface Reading {
  /** Plain text has no refs, roles or marks. */
  plain: boolean;
  /** What has been read already, out of its turn. */
  skip: Set<Element>;
  /** The line that is being put together. */
  line: string;
}

export function staleCursor(): Refusal {
  return new Refusal("STALE_REF", "the page has changed since this cursor was given; read it again from the start");
}

export function* endLine(reading: Reading): Generator<Line> {
  const line = reading.line.replace(/ +/g, " ").trim();
  reading.line = "";
  if (line && line !== "#") yield line;
}

/** With `muted`, the element's text is already in a name, and only its controls get lines. */
export function* readElement(el: Element, reading: Reading, muted: boolean): Generator<Line> {
  if (UNDRAWN_TAGS.has(el.localName) || reading.skip.has(el) || el.matches("title,desc,defs")) return;
  const style = getComputedStyle(el);
  const isField = el.matches(FIELDS);
  if (isField ? !isShown(el) : hidesContent(el, style)) return;

  if (el.matches("iframe,frame")) {
    yield* endLine(reading);
    if (isVisible(el)) yield el;
    return;
  }
  const role = reading.plain ? "" : roleOf(el);
  if (USABLE_ROLES.has(role) && isShown(el)) return yield* readControl(el, role, reading, style);
  if (isField) {
    if (reading.plain && !CHECKED_ROLES.has(roleOf(el))) reading.line += ` ${tidy(fieldText(el))} `;
    return;
  }
  if (!reading.plain) reading.line += mediaNote(el, muted) || (muted ? "" : pictureNote(el, style));

  const isBlock = el.localName === "br" || !/^(inline|contents|ruby)/.test(style.display);
  if (isBlock) yield* endLine(reading);
  if (el.matches("tr,[role=row]") && !el.querySelector("table,iframe,[role=row]")) return yield* readRow(el, reading);
  if (role === "heading") reading.line += "# ";
  yield* readChildren(el, reading, style, muted || (!reading.plain && isToldByControl(el)));
  if (isBlock) yield* endLine(reading);
  else if (style.display !== "inline" && style.display !== "contents") reading.line += " ";
}

function hidesContent(el: Element, style: CSSStyleDeclaration): boolean {
  if (!el.checkVisibility() && style.display !== "contents" && !el.matches("map,area")) return true;
  const isCollapsed = style.overflow === "hidden" && !el.clientHeight;
  return isCollapsed && !style.display.startsWith("inline") && !isWholePage(el);
}

function mediaNote(el: Element, muted: boolean): string {
  if (!muted && el.matches("img[alt]:not([alt=''])")) return ` (image: ${escapeRefs(tidy(el.getAttribute("alt")))}) `;
  return el.matches("embed,object,video") ? ` (${el.localName}: its content cannot be read) ` : "";
}

/** Whether a control's line says the element's text: it is the control's label, or the box drawn around it. */
function isToldByControl(el: Element): boolean {
  const labelled = el instanceof HTMLLabelElement ? el.control : null;
  if (labelled && isShown(labelled) && nameOf(labelled) === bareLabel(textOf(el))) return true;
  const input = el.childElementCount > 6 ? null : el.querySelector("input[role]");
  return input !== null && shellOf(input) === el;
}

function* readControl(el: Element, role: string, reading: Reading, style: CSSStyleDeclaration): Generator<Line> {
  yield* endLine(reading);
  yield controlLine(el, role);
  if (el.matches(FIELDS)) return;
  // Its text is in its name, unless that was cut or stated otherwise; controls inside it still get their lines.
  const isTold = LABELLED_ROLES.has(role)
    ? role !== "listbox"
    : squash(nameOf(el, role)).includes(squash(textOf(el, 200)));
  if (!isTold || holdsControls(el, role)) yield* readChildren(el, reading, style, isTold);
  yield* endLine(reading);
}

function holdsControls(el: Element, role: string): boolean {
  if (el.querySelector(`${CONTROLS},[role]`)) return true;
  return role === "clickable" && [...el.querySelectorAll("*")].some(hasHandler);
}

function* readChildren(el: Element, reading: Reading, style: CSSStyleDeclaration, muted: boolean): Generator<Line> {
  const isClosed = el instanceof HTMLDetailsElement && !el.open;
  const showsText = !muted && style.visibility === "visible" && !isClosed;
  for (const node of childrenOf(el)) {
    if (!node.isConnected) throw staleCursor();
    if (node instanceof Element) yield* readElement(node, reading, muted);
    if (!(node instanceof Text) || !showsText) continue;
    const text = node.data.replace(/(?![\n\t])\p{Cc}/gu, "");
    const lines = style.whiteSpace.startsWith("pre") ? text.split("\n") : [text.replace(/[\n\t]/g, " ")];
    for (const [at, line] of lines.entries()) {
      if (at > 0) yield* endLine(reading);
      reading.line += reading.plain ? line : escapeRefs(line);
    }
  }
}

function* readRow(row: Element, reading: Reading): Generator<Line> {
  const cells = [];
  for (let cell = row.firstElementChild; cell; cell = cell.nextElementSibling) {
    if (isLaidOut(cell)) cells.push(readCell(cell, reading));
  }
  if (!cells.some(Boolean)) return;
  if (reading.plain) {
    yield cells.join("\t");
    return;
  }
  const ref = hasHandler(row) ? `${refMark(idOf(row))} ` : "";
  yield `${ref}| ${cells.join(" | ")} |`;
}

function readCell(cell: Element, reading: Reading): string {
  // Most cells hold one text and nothing else, and need no look at their style.
  const only = cell.firstChild;
  if (only instanceof Text && !only.nextSibling && !hasClickListener(cell)) {
    return reading.plain ? tidy(only.data) : escapeRefs(tidy(only.data));
  }
  const inner = { ...reading, line: "" };
  const lines = [...readElement(cell, inner, false), ...endLine(inner)];
  return lines.filter((line) => typeof line === "string").join(" ");
}
