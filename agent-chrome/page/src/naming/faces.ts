// What a person sees of a control. Component libraries often hide the real one, and draw something else.

import { keptForThisTurn } from "../dom/keeping.ts";
import { canBePointedAt } from "../dom/presence.ts";
import { FIELDS, TICKS } from "../dom/selectors.ts";
import { type Root, selfAndAncestors } from "../dom/tree.ts";
import { hasOutline, isLaidOut, isVisible } from "../dom/visibility.ts";
import { standInOf } from "./stand-ins.ts";

/** Libraries nest a field no deeper than this in the box that they draw for it. */
const MAX_SHELL_DEPTH = 6;
const MAX_PICTURE_WIDTH = 200;

/** For each root, its labels by their controls. The browser's own `labels` searches the whole root anew for each. */
const labelsByRoot = keptForThisTurn(() => new Map<Node, Map<Element | null, HTMLLabelElement[]>>());

export function labelsOf(el: Element): HTMLLabelElement[] {
  if (!el.matches(`${FIELDS},button`)) return [];
  const root = el.getRootNode() as Root;
  let byControl = labelsByRoot().get(root);
  if (!byControl) {
    byControl = Map.groupBy(root.querySelectorAll("label"), (label): Element | null => label.control);
    labelsByRoot().set(root, byControl);
  }
  return byControl.get(el) ?? [];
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
  const wrapper = el.parentElement;
  if (canBePointedAt(el)) return wrapper && isUnderItsPicture(el, wrapper) ? wrapper : el;
  // A label that stands before a drawn box is its caption, which a library may not let be clicked.
  const drawn = standInOf(el);
  const around = labelsOf(el).filter((label) => label.contains(el));
  const standIns: Element[] = [...around, ...(drawn ? [drawn] : []), ...labelsOf(el)];
  if (el.hasAttribute("role") && wrapper?.querySelectorAll(FIELDS).length === 1 && isLaidOut(el))
    standIns.push(wrapper);
  return standIns.find(isVisible) ?? el;
}

/** A see-through check box in a small box of its own, where a picture may lie over it. */
function isUnderItsPicture(el: Element, wrapper: Element): boolean {
  const isSmall = wrapper.getBoundingClientRect().width < MAX_PICTURE_WIDTH;
  return (
    isSmall &&
    el.matches(TICKS) &&
    getComputedStyle(el).opacity === "0" &&
    isVisible(wrapper) &&
    wrapper.querySelectorAll(FIELDS).length === 1
  );
}

/** Whether the element, or what is drawn for it, is visible. */
export function isShown(el: Element): boolean {
  return isVisible(faceOf(el));
}
