// The words that a control goes by, less those that change with its value.

import { FIELDS } from "../dom/selectors.ts";
import { textOf } from "../dom/text.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { fieldNames, nameOf } from "../naming/names.ts";
import { CHECKED_ROLES, LABELLED_ROLES, roleOf } from "../naming/roles.ts";
import { fieldBehind } from "../naming/stand-ins.ts";
import { looksLikeTick } from "../naming/ticks.ts";
import { bareLabel, hasLetterOrDigit } from "../text/strings.ts";

/** Libraries nest a control no deeper than this in the row of a form. */
const MAX_LEVELS = 10;
const MAX_CAPTION_LENGTH = 60;

export function goesByLabel(el: Element): boolean {
  const role = roleOf(el);
  return LABELLED_ROLES.has(role) && role !== "canvas";
}

/** What may be a field's label, the likeliest first. */
export function labelsFor(el: Element): string[] {
  const role = roleOf(el);
  const isTick = CHECKED_ROLES.has(role) || looksLikeTick(el);
  const behind = fieldBehind(el);
  const byRole = CHECKED_ROLES.has(role) ? [nameOf(el)] : [];
  const own = goesByLabel(el) || el.matches(FIELDS) ? fieldNames(el) : byRole;
  const stated = [...(behind ? fieldNames(behind).slice(0, 1) : []), ...own];
  const captions = [
    ...(isTick ? captionsBeside(el, "nextElementSibling") : []),
    ...captionsBeside(el, "previousElementSibling"),
  ];
  // A drop-down's name often holds what it shows, and a placeholder goes once there is a value.
  const shown = isTick ? "" : textOf(el, MAX_CAPTION_LENGTH);
  const isPassing = (label: string): boolean =>
    (shown !== "" && label.includes(shown)) || label === el.getAttribute("placeholder");
  return [...new Set([...stated.filter((label) => !isPassing(label)), ...captions, ...stated])].filter(Boolean);
}

function captionsBeside(el: Element, side: "nextElementSibling" | "previousElementSibling"): string[] {
  const captions = [];
  for (const box of selfAndAncestors(el, MAX_LEVELS)) {
    let beside = box[side];
    while (beside && !isVisible(beside)) beside = beside[side];
    if (!beside || beside.matches(FIELDS) || beside.querySelector(FIELDS)) continue;
    const text = bareLabel(textOf(beside, MAX_CAPTION_LENGTH + 1));
    if (hasLetterOrDigit(text) && text.length <= MAX_CAPTION_LENGTH) captions.push(text);
  }
  return captions.slice(0, 2);
}

/** What a person would call the element. `isField` is for one that is drawn as a field, and has no such role. */
export function wordingOf(el: Element, isField: boolean): string {
  return isField || goesByLabel(el) ? (labelsFor(el)[0] ?? "") : nameOf(el);
}
