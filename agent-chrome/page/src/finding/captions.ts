// A label that nothing ties to its control: it stands before a widget with no role, or after a tree's drawn box.

import { canBePointedAt, classOf, presentIn } from "../dom/presence.ts";
import { FIELDS, TICKS } from "../dom/selectors.ts";
import { textOf } from "../dom/text.ts";
import { byIdBeside, selfAndAncestors } from "../dom/tree.ts";
import { boxOf, hasOutline, isVisible } from "../dom/visibility.ts";
import { EDITABLE } from "../naming/stand-ins.ts";
import { looksLikeTick } from "../naming/ticks.ts";
import { bareLabel, squash } from "../text/strings.ts";

const WIDGET_ROLES = "[role=combobox],[role=listbox],[role=slider],[role=switch],[role=checkbox],[role=radio]";
const WIDGET_CLASS = /select|dropdown|combo|cascader|picker|slider|switch|toggle|radio|checkbox|editor|segmented/i;
const NOTE_CLASS = /error|feedback|explain|help|tip|extra|message/i;
/** How many boxes outward from a caption its control is looked for. */
const MAX_LEVELS = 4;

/** The captions by which controls have been found, so that a rule which names one holds for its control. */
export const captions = new WeakMap<Element, string>();

/** The control that the words in `caption` are the label of. */
export function controlCaptionedBy(caption: Element): Element | null {
  const control = tickBefore(caption) ?? widgetAfter(caption);
  if (control) captions.set(control, bareLabel(textOf(caption)));
  return control;
}

function tickBefore(caption: Element): Element | undefined {
  const words = squash(caption.textContent);
  const row = selfAndAncestors(caption, MAX_LEVELS).filter((part) => squash(part.textContent) === words);
  const before = row.flatMap((part) => [part.firstElementChild, part.previousElementSibling]);
  const boxes = before.filter((box) => box !== null && !row.includes(box)) as Element[];
  const ticks = boxes.filter((box) => looksLikeTick(box) && isVisible(box) && !/switch|toggle/.test(classOf(box)));
  return ticks.find((box) => !/[\p{L}\p{N}]/u.test(box.textContent));
}

function widgetAfter(caption: Element): Element | null {
  const named = byIdBeside(caption, caption.closest("label")?.getAttribute("for") ?? null);
  if (named && !named.matches(FIELDS) && isVisible(named)) return narrowed(named);
  const words = squash(bareLabel(textOf(caption)));
  for (const part of selfAndAncestors(caption, MAX_LEVELS)) {
    if (squash(bareLabel(textOf(part, 200))) !== words) return null;
    const next = nextDrawn(part);
    if (next) return holdsWidget(next) ? narrowed(widened(next)) : null;
  }
  return null;
}

function nextDrawn(el: Element): Element | null {
  let next = el.nextElementSibling;
  while (next && !isVisible(next) && !presentIn(next).length) next = next.nextElementSibling;
  return next;
}

/** Check boxes and radio buttons may follow their caption with no box around them. */
function widened(first: Element): Element {
  const isLoneTick = (box: Element | null): boolean => box?.matches(TICKS) || box?.querySelectorAll(TICKS).length === 1;
  const second = nextDrawn(first);
  return isLoneTick(first) && isLoneTick(second) && first.parentElement ? first.parentElement : first;
}

function holdsWidget(box: Element): boolean {
  const parts = [box, ...box.querySelectorAll("*")];
  if (parts.length > 2000) return false;
  // Another caption and its field are no widget.
  const hasCaption = presentIn(box, "label").some((label) => isCaptionOfField(label as HTMLLabelElement));
  if (hasCaption || (box instanceof HTMLLabelElement && isCaptionOfField(box))) return false;
  return parts.some(
    (part) => part.matches(`${FIELDS},${WIDGET_ROLES},${EDITABLE}`) || WIDGET_CLASS.test(classOf(part)),
  );
}

function isCaptionOfField(label: HTMLLabelElement): boolean {
  return label.control !== null && !label.control.matches(TICKS) && !label.contains(label.control);
}

/** The widget in a box that a form's layout has put around it. */
function narrowed(box: Element): Element {
  const editable = presentIn(box, EDITABLE).at(0);
  if (editable) return editable;
  const controls = presentIn(box, `${FIELDS},${WIDGET_ROLES}`).filter(canBePointedAt);
  const isGroup = box.querySelectorAll(`${TICKS},[role=radio],[role=checkbox]`).length > 1;
  if (controls.length === 1 && !isGroup) return controls[0];
  let inner = box;
  while (!hasOutline(inner) && !inner.hasAttribute("tabindex")) {
    const children = [...inner.children].filter((child) => boxOf(child).height > 0 && !NOTE_CLASS.test(classOf(child)));
    if (children.length !== 1) break;
    inner = children[0];
  }
  return inner;
}
