// Makes a target that finds an element again on a later visit. Each is tried here, and must find that element alone.

import { CONTROLS, TABLES } from "../dom/selectors.ts";
import { ancestorsOf, isWholePage } from "../dom/tree.ts";
import type { Target } from "../finding/matches.ts";
import { nameOf, statedName } from "../naming/names.ts";
import { CHECKED_ROLES, roleOf, USABLE_ROLES } from "../naming/roles.ts";
import { attributeSelector, attributeSelectors, lookSelectors } from "./attributes.ts";
import { firstByPlace, firstUnique, type Nested, onlyMatchOf } from "./checking.ts";
import { inRowOf } from "./in-rows.ts";
import { goesByLabel, labelsFor } from "./wordings.ts";

const MAX_ANCHORS = 3;
/** A box with more parts holds things, and is not named by all that they say. */
const MAX_PARTS = 12;

/** Null if nothing but its bare position tells the element from others. */
export function lastingTarget(el: Element): Nested | null {
  if (el.matches(TABLES)) return tableTarget(el);
  const worded = wordedTargets(el);
  return firstUnique(worded, el) ?? unwordedTarget(el, worded, false);
}

/** For an element whose text is read, and so is another next time. */
export function valueTarget(el: Element): Nested | null {
  const labelled = goesByLabel(el) ? firstUnique(wordedTargets(el), el) : undefined;
  const unworded = labelled ?? unwordedTarget(el, [], true);
  return unworded && unworded.nth === undefined ? unworded : (afterCaption(el) ?? unworded);
}

/** As in "Total: <b>123.50</b>". */
function afterCaption(el: Element): Nested | undefined {
  const text = el.previousSibling instanceof Text ? el.previousSibling.data.trim() : "";
  if (!/\p{L}/u.test(text) || /\d/.test(text)) return undefined;
  return firstUnique([{ selector: el.localName, within: { text, exact: false } }], el);
}

function wordedTargets(el: Element): Target[] {
  if (goesByLabel(el)) return labelsFor(el).map((label) => ({ label, exact: true }));
  const [role, name] = [roleOf(el), nameOf(el)];
  const holdsThings =
    !USABLE_ROLES.has(role) && (el.querySelectorAll("*").length > MAX_PARTS || el.querySelector(CONTROLS));
  if (!name || holdsThings) return [];
  // A long name is cut short, unless the dots are its own.
  const wording = el.textContent.includes(name) ? name : name.replace(/…$/, "");
  const exact = wording === name;
  const byText = { text: wording, exact };
  if (!USABLE_ROLES.has(role)) return [byText];
  const byRole = { role, name: wording, exact };
  // A listener that makes a box clickable may be on another box next time.
  if (role === "clickable") return [byText, byRole];
  return CHECKED_ROLES.has(role) ? [byRole, { label: wording, exact }] : [byRole, byText];
}

function unwordedTarget(el: Element, worded: Target[], isRead: boolean): Nested | null {
  const bySelector = (selector: string): Target => ({ selector });
  const stated = attributeSelectors(el).map(bySelector);
  const unique = firstUnique(stated, el) ?? inRowOf(el, isRead)?.target;
  if (unique) return unique;

  const looks = lookSelectors(el).map(bySelector);
  const isEditor = isWholePage(el) && el.hasAttribute("contenteditable");
  const ofItsKind = bySelector(isEditor ? "body[contenteditable]" : el.localName);
  const anchors = anchorsOf(el);
  const anchored = (targets: Target[]): Nested[] =>
    anchors.flatMap((within) => targets.map((one) => ({ ...one, within })));
  const isRare = isEditor || el.matches("canvas,iframe,textarea,select,h1,main,form");
  const lastResorts = [
    ...anchored(worded),
    ...looks,
    ...anchored([...stated, ...looks, ofItsKind]),
    ...(isRare ? [ofItsKind] : []),
  ];
  return firstUnique(lastResorts, el) ?? firstByPlace([...worded, ...stated, ...anchored([ofItsKind])], el) ?? null;
}

/** Targets for the boxes around an element that have a name of their own, from the inside out. */
function anchorsOf(el: Element): Target[] {
  const anchors = [];
  for (const box of ancestorsOf(el).filter((one) => !isWholePage(one))) {
    const [role, isNamed] = [roleOf(box), statedName(box) || box.matches("fieldset:has(> legend)")];
    const byRole = role !== "generic" && isNamed ? [{ role, name: nameOf(box), exact: true }] : [];
    const selectors = [...attributeSelectors(box), ...lookSelectors(box)].map((selector) => ({ selector }));
    const asLandmark = /^(dialog|navigation|main|form)$/.test(role) ? [{ role }] : [];
    const anchor = [...byRole, ...selectors, ...asLandmark].find((target) => onlyMatchOf(target) === box);
    if (anchor && anchors.push(anchor) === MAX_ANCHORS) break;
  }
  return anchors;
}

/** A table's rows are others on the next visit, so its target never uses them. Its place is checked by its headings. */
function tableTarget(table: Element): Target {
  const hasOwnName = statedName(table) || (table instanceof HTMLTableElement && table.caption?.textContent.trim());
  const selectors = ["data-testid", "id", "name"].flatMap((attribute) => attributeSelector(table, attribute) ?? []);
  const targets: Target[] = selectors.map((selector) => ({ selector }));
  const name = hasOwnName ? nameOf(table).replace(/…$/, "") : "";
  if (name) targets.unshift({ role: "table", name });
  const ofItsKind = {
    selector: table instanceof HTMLTableElement ? "table" : (attributeSelector(table, "role") ?? "table"),
  };
  return firstUnique(targets, table) ?? firstByPlace([ofItsKind], table) ?? ofItsKind;
}
