// The short texts in a picker, each with its place.

import { middleOf, presentNodes } from "../dom/presence.ts";
import { ownTexts } from "../dom/text.ts";
import { commonAncestor, elementAt, isWholePage, isWithin, parentOf, selfAndAncestors } from "../dom/tree.ts";
import { boxOf, isVisible, isVisibleText } from "../dom/visibility.ts";
import { takesText } from "../naming/roles.ts";
import { rawValue } from "../naming/values.ts";
import { tidy } from "../text/strings.ts";
import { isIconText } from "../widgets/widget.ts";

export interface Label {
  el: Element;
  text: string;
  box: DOMRect;
}

/** What a field or a select shows counts as a text too. */
export function labelsIn(popups: Element[]): Label[] {
  const labels: Label[] = [];
  for (const node of popups.flatMap((popup) => [...presentNodes(popup)])) {
    const label = node instanceof Text ? labelOfText(node) : labelOfField(node);
    if (!label) continue;
    const last = labels.at(-1);
    // A framework writes "3" and "月" as two nodes.
    if (last?.el === label.el && !isField(label)) last.text = tidy(ownTexts(label.el).join(""));
    else labels.push(label);
  }
  return labels;
}

function labelOfText(text: Text): Label | null {
  const el = parentOf(text);
  if (!el || isIconText(text) || !isVisibleText(text)) return null;
  // A see-through select may lie over a title.
  const overlay = el.querySelector(":scope > select");
  if (overlay && getComputedStyle(overlay).opacity === "0") return labelOfField(overlay);
  const range = new Range();
  range.selectNode(text);
  return { el, text: tidy(text.data), box: (el.childElementCount ? range : el).getBoundingClientRect() };
}

function labelOfField(el: Element): Label | null {
  if (!(takesText(el) || el instanceof HTMLSelectElement) || !isVisible(el)) return null;
  return { el, text: tidy(rawValue(el)), box: el.getBoundingClientRect() };
}

export function isField({ el }: Label): boolean {
  return el.matches("input,select");
}

export function boxAround(labels: Label[]): DOMRect {
  const boxes = labels.map(({ box }) => box);
  const left = Math.min(...boxes.map((box) => box.left));
  const top = Math.min(...boxes.map((box) => box.top));
  const right = Math.max(...boxes.map((box) => box.right));
  const bottom = Math.max(...boxes.map((box) => box.bottom));
  return new DOMRect(left, top, right - left, bottom - top);
}

/** Whether another panel of the picker lies over the element, as a sheet of months may over that of days. */
export function isCovered(el: Element): boolean {
  const { x, y } = middleOf(el.getBoundingClientRect());
  const hit = elementAt(x, y);
  if (!hit || isWithin(hit, el) || isWithin(el, hit)) return false;
  const common = commonAncestor([el, hit]);
  const isSamePart = selfAndAncestors(el, 3).includes(common) && boxOf(common).height < 60;
  return !isSamePart && !isWholePage(common);
}
