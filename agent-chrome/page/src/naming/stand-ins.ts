// Libraries hide a native field, and draw a stand-in for it: beside it, or around it.

import { canBePointedAt, classOf, distanceBetween, presentIn } from "../dom/presence.ts";
import { FIELDS, TICKS } from "../dom/selectors.ts";
import { ancestorsOf, selfAndAncestors } from "../dom/tree.ts";
import { boxOf, isLaidOut, isVisible } from "../dom/visibility.ts";

const LIST_CLASS = /select|dropdown|combo|chosen|chzn|choices|picker|cascader|ts-wrapper/i;
const TICK_CLASS = /check|radio|switch|toggle/i;
const TEXT_CLASS = /textbox|spinner|slider|\birs\b|range|edit|\btox\b|\bcke|mce|codemirror|\bke-|tag/i;
const LIST_ROLES = "[role=combobox],[role=listbox],[aria-haspopup=listbox]";
export const EDITABLE = "[contenteditable]:not([contenteditable=false])";

/** A narrower thing beside a field is its arrow or its icon. */
const MIN_FIELD_WIDTH = 40;
/** A control lies no deeper than this in its stand-in. */
const MAX_DEPTH = 6;

/** What is drawn in place of a hidden field. */
export function standInOf(field: Element): Element | null {
  if (!field.matches(FIELDS) || field.matches("[type=file]") || !isHidden(field)) return null;
  const around = ancestorsOf(field, field.matches(TICKS) ? 1 : 2);
  const beside = [drawnSibling(field, "nextElementSibling"), drawnSibling(field, "previousElementSibling")];
  const candidates = [...around.filter((box) => box.matches(LIST_ROLES)), ...beside, ...around];
  return candidates.find((box) => box && standsInFor(box, field)) ?? null;
}

function isHidden(field: Element): boolean {
  if (!canBePointedAt(field)) return true;
  // A see-through check box lies over its picture or under it, and a see-through select over its own.
  return field instanceof HTMLInputElement && !field.matches(TICKS) && isDecoy(field);
}

/** A see-through or shrunken input that no person types into: it only lets the form be validated. */
function isDecoy(field: HTMLInputElement): boolean {
  return field.tabIndex < 0 && (field.clientWidth === 0 || getComputedStyle(field).opacity === "0");
}

function drawnSibling(field: Element, side: "nextElementSibling" | "previousElementSibling"): Element | null {
  let sibling = field[side];
  while (sibling && !isLaidOut(sibling)) sibling = sibling[side];
  // A drawn check box comes after its input. What comes before is that of the one before.
  return field.matches(TICKS) && side === "previousElementSibling" ? null : sibling;
}

function standsInFor(box: Element, field: Element): boolean {
  if (box.matches(`${FIELDS},label,form,body`) || !isVisible(box) || hasOtherField(box, field)) return false;
  if (field.matches(TICKS)) return TICK_CLASS.test(classOf(box));
  if (boxOf(box).width < MIN_FIELD_WIDTH) return false;
  if (field instanceof HTMLTextAreaElement)
    return box.querySelector(`${EDITABLE},iframe,textarea:not([name])`) !== null;
  if (LIST_CLASS.test(classOf(box)) || box.matches(LIST_ROLES)) return true;
  if (field instanceof HTMLSelectElement) return !box.contains(field) && box.querySelector("ul,dl,[role]") !== null;
  return TEXT_CLASS.test(classOf(box));
}

/** Whether the box is, or holds, a field of the form in its own right. */
function hasOtherField(box: Element, field: Element): boolean {
  const named = box.querySelectorAll(`select[name],textarea[name],input[name]:not([type=hidden],${TICKS})`);
  const name = field.getAttribute("name");
  if ([...named].some((other) => other !== field && other.getAttribute("name") !== name && isVisible(other)))
    return true;
  if (field.matches(TICKS)) return [...box.querySelectorAll(TICKS)].some((other) => other !== field);
  return box.contains(field) && [...box.querySelectorAll("label")].some((label) => label.control === field);
}

/** The hidden field that `el` is drawn for, if any. */
export function fieldBehind(el: Element): Element | null {
  const path = selfAndAncestors(el, MAX_DEPTH);
  const nearby = path.flatMap((box) => [box.previousElementSibling, box.nextElementSibling, ...fewChildren(box)]);
  const fields = [el, ...nearby].filter((near) => near?.matches(FIELDS) === true) as Element[];
  const hidden = fields.filter((field) => field === el || path.includes(standInOf(field) ?? field));
  const behind = hidden.filter((field) => standInOf(field) !== null);
  return behind.find((field) => field instanceof HTMLSelectElement) ?? behind.at(0) ?? null;
}

function fewChildren(box: Element): Element[] {
  if (box.childElementCount > 12) return [];
  return [...box.children].flatMap((child) => [child, child.firstElementChild ?? child]);
}

/** The part of a stand-in that is used: its own field or handle, or else all of it. */
export function controlInStandIn(standIn: Element, field: Element): Element {
  if (field instanceof HTMLTextAreaElement) return presentIn(standIn, `${EDITABLE},iframe`).at(0) ?? standIn;
  if (standIn.matches(LIST_ROLES)) return standIn;
  const controls = presentIn(standIn, `input:not(${TICKS}),[role=combobox],[role=slider]`);
  const isOnFace = (control: Element): boolean => distanceBetween(boxOf(control), boxOf(standIn)) === 0;
  return controls.find((control) => canBePointedAt(control) && isOnFace(control)) ?? standIn;
}
