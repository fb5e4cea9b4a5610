// Other ways to know an element, for the day when its target finds nothing. Each is checked to fit only that element.

import { CONTROLS } from "../dom/selectors.ts";
import { follows, isWithin, queryAll } from "../dom/tree.ts";
import type { Target } from "../finding/matches.ts";
import { findTarget, type Found } from "../finding/targets.ts";
import { isShown } from "../naming/faces.ts";
import { nameOf } from "../naming/names.ts";
import { elementOf } from "../naming/refs.ts";
import { roleOf } from "../naming/roles.ts";
import { attributeSelectors, lookSelectors, matchesOnly } from "./attributes.ts";
import { wordingOf } from "./wordings.ts";

export interface Hints {
  role: string;
  tag: string;
  wording?: string;
  /** It has no field's role, and goes by a label all the same. */
  drawn?: boolean;
  selectors?: string[];
  looks?: string;
  /** The names of the controls on either side of it. */
  after?: string;
  before?: string;
  /** The wordings of others of its kind nearby, which it must not be taken for. */
  others?: string[];
}

const MAX_OTHERS_A_SIDE = 4;
const MAX_CONTROLS_A_SIDE = 20;

export function hintsFor(el: Element, isField: boolean): Hints {
  const role = roleOf(el);
  const wording = wordingOf(el, isField);
  const selectors = attributeSelectors(el).filter((selector) => matchesOnly(selector, el));
  const looks = lookSelectors(el).find((selector) => matchesOnly(selector, el));
  const sides = sidesOf(el, queryAll(CONTROLS));
  const [after, before] = namesBeside(sides);
  const alike = sides.flatMap((side) => side.filter((other) => roleOf(other) === role).slice(0, MAX_OTHERS_A_SIDE));
  const others = new Set(alike.map((other) => wordingOf(other, false)));
  for (const known of ["", wording, after, before]) others.delete(known);
  return {
    role,
    tag: el.localName,
    ...(wording && { wording }),
    ...(isField && wording !== wordingOf(el, false) && { drawn: true }),
    ...(selectors.length && { selectors }),
    ...(looks && { looks }),
    ...(after && { after }),
    ...(before && { before }),
    ...(others.size && { others: [...others] }),
  };
}

/** As `findTarget`, with the hints of an only match, which saves the driver a round trip. */
export function findWithHints(target: Target, within: number | null): Found & { hints?: Hints } {
  const found = findTarget(target, within);
  if (found.count !== 1 || !found.shown) return found;
  try {
    return { ...found, hints: hintsFor(elementOf(found.elements[0].id), false) };
  } catch {
    // An action does not need them.
    return found;
  }
}

/** The controls that are shown before an element and after it, each from the nearest. */
export function sidesOf(el: Element, controls: Element[]): Element[][] {
  const own = controls.indexOf(el);
  const at = own >= 0 ? own : placeAmong(controls, el);
  const sides = [
    controls.slice(Math.max(0, at - MAX_CONTROLS_A_SIDE), at).reverse(),
    controls.slice(at, at + MAX_CONTROLS_A_SIDE),
  ];
  return sides.map((side) => side.filter((other) => !isWithin(other, el) && !isWithin(el, other) && isShown(other)));
}

/** The index of the first of `controls` that follows `el`, found by halving: each comparison may cost a walk. */
function placeAmong(controls: Element[], el: Element): number {
  const root = el.getRootNode();
  const ofItsRoot = controls.filter((control) => control.getRootNode() === root);
  let [from, to] = [0, ofItsRoot.length];
  while (from < to) {
    const middle = (from + to) >> 1;
    if (follows(ofItsRoot[middle], el)) to = middle;
    else from = middle + 1;
  }
  if (from < ofItsRoot.length) return controls.indexOf(ofItsRoot[from]);
  return from ? controls.indexOf(ofItsRoot[from - 1]) + 1 : controls.length;
}

export function namesBeside(sides: Element[][]): string[] {
  return sides.map(([nearest]) => (nearest ? nameOf(nearest) : ""));
}
