// What a person would call an element.

import { CONTROLS, FIELDS, UNDRAWN_TAGS } from "../dom/selectors.ts";
import { attributesOf, textOf } from "../dom/text.ts";
import { byIdBeside, selfAndAncestors } from "../dom/tree.ts";
import { boxOf, isLaidOut } from "../dom/visibility.ts";
import { bareLabel, clip, hasLetterOrDigit, tidy } from "../text/strings.ts";
import { labelsOf, shellOf } from "./faces.ts";
import { headingAbove } from "./headings.ts";
import { CHECKED_ROLES, LABELLED_ROLES, roleOf } from "./roles.ts";
import { EDITABLE } from "./stand-ins.ts";

const MAX_NAME_LENGTH = 120;
/** Longer text beside a field is a paragraph, and not its label. */
const MAX_LABEL_LENGTH = 60;
/** How many boxes outward a field's label is looked for. */
const MAX_LABEL_DISTANCE = 5;

export function nameOf(el: Element, role: string = roleOf(el)): string {
  return clip(fullName(el, role), MAX_NAME_LENGTH);
}

function fullName(el: Element, role: string): string {
  if (el instanceof HTMLInputElement && role === "button") {
    const names = [el.getAttribute("aria-label"), el.value, el.alt, el.title];
    return names.map(tidy).find(Boolean) ?? el.type;
  }
  if (role === "canvas") return statedName(el) || tidy(el.getAttribute("title"));
  if (LABELLED_ROLES.has(role) || el.matches(FIELDS)) return fieldNames(el)[0] ?? "";
  const name = statedName(el) || textOf(captionElement(el) ?? el, MAX_NAME_LENGTH) || pictureName(el);
  return name || (CHECKED_ROLES.has(role) ? nameBeside(el) : "");
}

function captionElement(el: Element): Element | null {
  if (el instanceof HTMLTableElement) return el.caption;
  return el instanceof HTMLFieldSetElement ? el.querySelector("legend") : null;
}

/** The name that the page ties to the element. */
export function statedName(el: Element): string {
  const name = joinTexts(ariaLabelsOf(el)) || tidy(el.getAttribute("aria-label")) || joinTexts(labelsOf(el));
  return bareLabel(name);
}

function ariaLabelsOf(el: Element): Element[] {
  const ids = el.getAttribute("aria-labelledby");
  if (!ids || !el.isConnected) return [];
  const labels = ids.split(/\s+/).map((id) => byIdBeside(el, id));
  return labels.filter((label): label is Element => label !== null && label !== el);
}

function joinTexts(labels: Element[]): string {
  return tidy(labels.map((label) => textOf(label)).join(" "));
}

/** Everything that a person might call a field, the best first. */
export function fieldNames(el: Element): string[] {
  const hints = attributesOf(el, ["placeholder", "aria-placeholder", "title"]).map(tidy);
  const stated = statedName(el);
  if (stated) return [stated, ...hints].filter(Boolean);
  const heading = headingAbove(el);
  return [nameBeside(el, heading !== ""), heading, ...hints].filter(Boolean);
}

/** The words next to a field that has no label: before it, or after a check box. Under a heading, only on its line. */
function nameBeside(el: Element, hasHeading: boolean = false): string {
  const isCheckable = CHECKED_ROLES.has(roleOf(el));
  for (const part of selfAndAncestors(shellOf(el), MAX_LABEL_DISTANCE)) {
    const after = isCheckable && siblingWords(part, "nextSibling");
    if (after) return after;
    if (isEditorsToolbar(part)) return "";
    const previous = part.previousElementSibling;
    if (hasHeading && previous && boxOf(previous).bottom <= boxOf(el).top + 1) return "";
    const before = siblingWords(part, "previousSibling");
    if (before === null) return "";
    if (before) return before;
  }
  return "";
}

/** An editor's label stands before its toolbar, and names none of the tools. */
function isEditorsToolbar(el: Element): boolean {
  const next = el.matches("[role=toolbar],[class*=toolbar]") ? el.nextElementSibling : null;
  return next !== null && (next.matches(EDITABLE) || next.querySelector(EDITABLE) !== null);
}

/** The nearest words on one side: "" if there are none, and null if another control or a paragraph comes first. */
function siblingWords(from: Node, side: "nextSibling" | "previousSibling"): string | null {
  for (let node = from[side]; node; node = node[side]) {
    let text = node instanceof Text ? tidy(node.data) : "";
    if (node instanceof Element) {
      if (UNDRAWN_TAGS.has(node.localName) || !isLaidOut(node) || isEditorsToolbar(node)) continue;
      if (node.matches(`${CONTROLS},h1,h2,h3,tr`) || node.querySelector(`${FIELDS},button`)) return null;
      text = textOf(node, 80);
    }
    // An icon font's characters are private ones.
    const label = bareLabel(text.replace(/\p{Co}/gu, ""));
    if (hasLetterOrDigit(label)) return label.length <= MAX_LABEL_LENGTH ? label : null;
  }
  return "";
}

/** The name of something that shows no text. */
function pictureName(el: Element): string {
  const inner = el.querySelector("[alt],[aria-label],[title],title");
  const names = [el, inner].flatMap((part) => attributesOf(part, ["alt", "aria-label", "title"]));
  const svgTitle = inner?.localName === "title" ? inner.textContent : "";
  return tidy(names.find(Boolean) ?? svgTitle);
}
