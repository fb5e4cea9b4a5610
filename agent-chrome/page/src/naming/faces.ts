// What a person sees of a control. Component libraries often hide the real one, and draw something else.

import { FIELDS } from "../dom/selectors.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { hasOutline, isLaidOut, isVisible } from "../dom/visibility.ts";

/** Libraries nest a field no deeper than this in the box that they draw for it. */
const MAX_SHELL_DEPTH = 6;

export function labelsOf(el: Element): HTMLLabelElement[] {
  if (!el.matches(`${FIELDS},button`)) return [];
  return [...((el as HTMLInputElement).labels ?? [])];
}

/** The box that is drawn as the field. Component libraries put a bare input inside it. */
export function shellOf(el: Element): Element {
  if (!(el instanceof HTMLInputElement) || !/^(text|search)$/.test(el.type) || !el.hasAttribute("role")) return el;
  for (const box of selfAndAncestors(el, MAX_SHELL_DEPTH)) {
    if (box.querySelectorAll(FIELDS).length > 1 || box.querySelector("label") || box === document.body) break;
    if (hasOutline(box)) return box;
  }
  return el;
}

/** What a person aims at to use `el`: itself, its drawn box, or the label that stands in for it. */
export function faceOf(el: Element): Element {
  if (!el.matches("input[type=checkbox],input[type=radio],input[type=file]")) return shellOf(el);
  if (canBePointedAt(el)) return el;
  const standIns: Element[] = labelsOf(el);
  const wrapper = el.parentElement;
  if (el.hasAttribute("role") && wrapper?.querySelectorAll(FIELDS).length === 1 && isLaidOut(el))
    standIns.push(wrapper);
  return standIns.find(isVisible) ?? el;
}

/** False for an input that is shrunk, clipped or moved off the page to hide it. */
function canBePointedAt(el: Element): boolean {
  const box = el.getBoundingClientRect();
  const isOnPage = box.right + scrollX > 0 && box.bottom + scrollY > 0;
  if (!isVisible(el) || box.width <= 2 || box.height <= 2 || !isOnPage) return false;
  const style = getComputedStyle(el);
  return style.pointerEvents !== "none" && style.clip === "auto" && style.clipPath === "none";
}

/** Whether the element, or what is drawn for it, is visible. */
export function isShown(el: Element): boolean {
  return isVisible(faceOf(el));
}
