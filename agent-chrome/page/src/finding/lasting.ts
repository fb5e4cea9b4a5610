// Makes a target that finds an element again on a later visit.

import { TABLES } from "../dom/selectors.ts";
import { describe } from "../naming/describe.ts";
import { nameOf, statedName } from "../naming/names.ts";
import { elementOf } from "../naming/refs.ts";
import { LABELLED_ROLES, USABLE_ROLES } from "../naming/roles.ts";
import type { Target } from "./matches.ts";
import { findTarget } from "./targets.ts";

/** An element's place is sought among about this many of its like. */
const MAX_PLACE = 500;

/** The element's place among its like is the last resort. */
export function lastingTarget(id: number): Target {
  const el = elementOf(id);
  if (el.matches(TABLES)) return tableTarget(el, id);
  const { role, name } = describe(el);
  const wording = withoutEllipsis(name);
  const worded = { ...wordedTarget(role, wording), ...(wording && wording === name ? { exact: true } : {}) };
  const targets = attributeTargets(el, ["data-testid", "name", "id", "href"]);
  if (wording) targets.unshift(worded);
  return firstUnique(targets, id) ?? firstByPlace([...targets, { selector: el.localName }], id) ?? worded;
}

/** A table's rows are others on the next visit, so its target never uses them. */
function tableTarget(table: Element, id: number): Target {
  const hasOwnName = statedName(table) || (table instanceof HTMLTableElement && table.caption?.textContent.trim());
  const targets = attributeTargets(table, ["data-testid", "id", "name"]);
  const name = hasOwnName ? withoutEllipsis(nameOf(table)) : "";
  if (name) targets.unshift({ role: "table", name });
  const ofItsKind = table instanceof HTMLTableElement ? { selector: "table" } : attributeTargets(table, ["role"])[0];
  return firstUnique(targets, id) ?? firstByPlace([ofItsKind], id) ?? ofItsKind;
}

function withoutEllipsis(name: string): string {
  return name.replace(/…$/, "");
}

function wordedTarget(role: string, wording: string): Target {
  if (LABELLED_ROLES.has(role) && role !== "canvas") return { label: wording };
  return USABLE_ROLES.has(role) ? { role, name: wording } : { text: wording };
}

function attributeTargets(el: Element, attributes: string[]): Target[] {
  const targets = [];
  for (const attribute of attributes) {
    const value = el.getAttribute(attribute);
    if (value) targets.push({ selector: `${el.localName}[${attribute}="${CSS.escape(value)}"]` });
  }
  return targets;
}

function firstUnique(targets: Target[], id: number): Target | undefined {
  return targets.find((target) => {
    const { count, elements } = findTarget(target);
    return count === 1 && elements[0].id === id;
  });
}

function firstByPlace(targets: Target[], id: number): Target | undefined {
  for (const target of targets) {
    const { elements } = findTarget({ ...target, nth: MAX_PLACE });
    const nth = elements.findIndex((found) => found.id === id);
    if (nth >= 0) return { ...target, nth };
  }
  return undefined;
}
