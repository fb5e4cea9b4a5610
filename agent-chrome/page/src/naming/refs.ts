// Numbers for elements. A number stays with its element while that means the same, and is never used again.

import { CONTROLS, FIELDS, ROWS } from "../dom/selectors.ts";
import { Refusal } from "../refusal.ts";
import { quote, tidy } from "../text/strings.ts";
import { shellOf } from "./faces.ts";
import { nameOf } from "./names.ts";
import { CHECKED_ROLES, roleOf, USABLE_ROLES } from "./roles.ts";

/** An element as it was when it got its number. */
interface Known {
  element: WeakRef<Element>;
  role: string;
  name: string;
  row: string[];
}

/** A few words tell a row from others. They are sought among more, since the row may have grown. */
const ROW_WORDS_KEPT = 3;
const ROW_WORDS_SOUGHT = 30;

const known = new Map<number, Known>();
const ids = new WeakMap<Element, number>();

/** The control that a job works. Its name may hold its list or its value, which the job is about to change. */
let workedOn: Element | null = null;

export function noteWorkedOn(el: Element | null): void {
  workedOn = el;
}

export function isWorkingOnControl(): boolean {
  return workedOn !== null;
}

/** The words of the row that a control stands in: a list may hand the same button to another record. */
export function rowWords(el: Element, most: number = ROW_WORDS_KEPT): string[] {
  const row = el.parentElement?.closest(ROWS);
  if (!row) return [];
  // The words in a drawn field's row include its own value, which is meant to change.
  const isDrawnField = el.matches(FIELDS) && !CHECKED_ROLES.has(roleOf(el)) && shellOf(el) !== el;
  if (isDrawnField) return [];
  const words = [];
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  while (words.length < most && walker.nextNode()) {
    const node = walker.currentNode;
    const text = tidy(node.nodeValue);
    if (text && !el.contains(node) && !node.parentElement?.closest(CONTROLS)) words.push(text);
  }
  return words;
}

export function meansTheSame(was: Known, el: Element, role: string, name: string): boolean {
  if (!USABLE_ROLES.has(was.role) || el === workedOn) return true;
  if (was.name !== name || (was.role !== role && was.role !== "clickable")) return false;
  if (!was.row.length) return true;
  const wordsNow = rowWords(el, ROW_WORDS_SOUGHT);
  return was.row.every((word) => wordsNow.includes(word));
}

export function idOf(el: Element, role: string = roleOf(el), name: string = nameOf(el, role)): number {
  const oldId = ids.get(el) ?? 0;
  const was = known.get(oldId);
  if (was && meansTheSame(was, el, role, name)) return oldId;
  const id = known.size + 1;
  const row = USABLE_ROLES.has(role) ? rowWords(el) : [];
  known.set(id, { element: new WeakRef(el), role, name, row });
  ids.set(el, id);
  return id;
}

export function knownAs(id: number): Known | undefined {
  return known.get(id);
}

/** The element, even if it has left the page. */
export function lastElementOf(id: number): Element | undefined {
  return known.get(id)?.element.deref();
}

/** The element, whatever it means by now. */
export function elementOf(id: number): Element {
  const el = lastElementOf(id);
  if (el?.isConnected) return el;
  const was = known.get(id);
  throw new Refusal(
    "STALE_REF",
    `${was?.role} ${quote(was?.name ?? "")} is no longer on the page; take a new snapshot`,
  );
}

/** A counter on a button that our own click has moved does not make it another button. */
export function acceptNewCount(el: Element): void {
  const was = known.get(ids.get(el) ?? 0);
  if (!was || was.row.length || !el.isConnected) return;
  const name = nameOf(el);
  if (/\p{L}/u.test(name) && withoutNumbers(name) === withoutNumbers(was.name)) was.name = name;
}

function withoutNumbers(text: string): string {
  return text.replace(/\d+/g, "0");
}
