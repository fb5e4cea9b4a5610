// Reads the page a part at a time: the snapshot, and plain text.

import { pageState, type PageState } from "../dom/page-state.ts";
import { openModals } from "../finding/modals.ts";
import { mention } from "../naming/describe.ts";
import { isShown } from "../naming/faces.ts";
import { statedName } from "../naming/names.ts";
import { elementOf, idOf } from "../naming/refs.ts";
import { Refusal } from "../refusal.ts";
import { escapeRefs, quote, squash } from "../text/strings.ts";
import { alertTexts } from "./alerts.ts";
import { endLine, type Line, readElement, type Reading, staleCursor } from "./lines.ts";

interface Part {
  text: string;
  page: PageState;
  done: boolean;
  /** The frame whose content comes next. The driver reads it, then reads on here. */
  frame?: number;
}

/** The reading that a cursor continues. With `find`, only the lines that hold that text are kept. */
let cursor: { lines: Generator<Line>; find: string | null } | null = null;

export function beginReading(id: number | null, plain: boolean, find: string | null, most: number): Part {
  const scope = id === null ? null : elementOf(id);
  if (scope && !isShown(scope)) throw new Refusal("ELEMENT_NOT_FOUND", `${mention(scope)} is hidden`);
  cursor = { lines: readAll(scope, plain), find: find && squash(find) };
  return readOn(most);
}

/** Reads on until about `most` characters, a frame or the end. */
export function readOn(most: number): Part {
  if (!cursor) throw staleCursor();
  const page = pageState();
  let text = "";
  while (text.length < most) {
    const { value: line, done } = cursor.lines.next();
    if (done) return { text, page, done: true };
    if (typeof line !== "string") return { text, page, done: false, frame: idOf(line) };
    if (!cursor.find || squash(line).includes(cursor.find)) text += `${line}\n`;
  }
  return { text, page, done: false };
}

function* readAll(scope: Element | null, plain: boolean): Generator<Line> {
  const reading: Reading = { plain, skip: new Set(), line: "" };
  if (!scope && !plain) yield* readUrgent(reading);
  const root = scope ?? document.documentElement;
  if (root) yield* readElement(root, reading, false);
  yield* endLine(reading);
}

/** Open modals and error messages come first, so that no budget cuts them off. */
function* readUrgent(reading: Reading): Generator<Line> {
  for (const modal of openModals().reverse()) {
    const name = statedName(modal);
    yield name ? `dialog ${quote(name)}:` : "dialog:";
    yield* readElement(modal, reading, false);
    yield* endLine(reading);
    yield "end of dialog";
    reading.skip.add(modal);
  }
  for (const text of alertTexts()) yield `alert: ${escapeRefs(text)}`;
}
