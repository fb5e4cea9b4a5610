// Finds the list that a drawn drop-down has opened.

import { changeListeners } from "../dom/changes.ts";
import { byIdBeside, isWholePage, selfAndAncestors } from "../dom/tree.ts";
import { boxOf, isLaidOut, isVisible } from "../dom/visibility.ts";
import { shellOf } from "../naming/faces.ts";
import { roleOf } from "../naming/roles.ts";
import { optionsIn } from "./options.ts";

const MAX_CHANGED = 2000;
/** A changed box around the drop-down with more elements than this is the page, and is not searched. */
const MAX_SEARCHED_ELEMENTS = 500;
/** A list opens within this many pixels of its field. */
const MAX_POPUP_DISTANCE = 60;

/** What has appeared or changed since a drop-down was clicked. */
const changedElements = new Set<Element>();

function noteChangedElements(records: MutationRecord[]): void {
  for (const record of records) {
    for (const node of [record.target, ...record.addedNodes]) {
      if (node instanceof Element && changedElements.size < MAX_CHANGED) changedElements.add(node);
    }
  }
}

export function isWatchingForPopup(): boolean {
  return changeListeners.has(noteChangedElements);
}

export function watchForPopup(): void {
  changedElements.clear();
  changeListeners.add(noteChangedElements);
}

export function stopWatchingForPopup(): void {
  changeListeners.delete(noteChangedElements);
}

/** The visible list that belongs to a drop-down. */
export function popupOf(el: Element): Element | undefined {
  if (roleOf(el) === "listbox" || el.getAttribute("role") === "radiogroup") return el;
  const stated = byIdBeside(el, el.getAttribute("aria-controls") ?? el.getAttribute("aria-owns"));
  if (!stated) return popupThatAppeared(el);
  if (!isLaidOut(stated)) return undefined;
  // A virtual list may point at an empty stand-in, which lies beside the rows that are drawn.
  return selfAndAncestors(stated, 3).find((box) => isVisible(box) && !box.contains(el));
}

function popupThatAppeared(el: Element): Element | undefined {
  const shell = shellOf(el);
  const fieldBox = boxOf(shell);
  for (const box of changedBoxes(el)) {
    if (!box.isConnected || box.contains(el) || !isVisible(box) || !looksLikePopup(box)) continue;
    const isInField = shell !== el && shell.contains(box);
    const isNear = distanceBetween(boxOf(box), fieldBox) < MAX_POPUP_DISTANCE;
    if (isNear && !isInField && optionsIn(box).length > 0) return box;
  }
  return undefined;
}

function* changedBoxes(dropDown: Element): Generator<Element> {
  for (const box of changedElements) {
    if (isWholePage(box)) continue;
    yield box;
    const isMostOfPage = box.contains(dropDown) && box.querySelectorAll("*").length > MAX_SEARCHED_ELEMENTS;
    if (!isMostOfPage) yield* box.querySelectorAll("ul,ol,dl,div");
  }
}

function looksLikePopup(box: Element): boolean {
  return box.matches("ul,ol,dl,[role=listbox],[role=menu]") || /absolute|fixed/.test(getComputedStyle(box).position);
}

function distanceBetween(a: DOMRect, b: DOMRect): number {
  const across = Math.max(0, a.left - b.right, b.left - a.right);
  const down = Math.max(0, a.top - b.bottom, b.top - a.bottom);
  return across + down;
}
