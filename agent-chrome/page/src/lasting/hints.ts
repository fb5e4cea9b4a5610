// Other ways to know an element, for the day when its target finds nothing. Each is checked to fit only that element.

import { CONTROLS } from "../dom/selectors.ts";
import { follows, isWithin, queryAll } from "../dom/tree.ts";
import { isShown } from "../naming/faces.ts";
import { nameOf } from "../naming/names.ts";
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

/** The controls that are shown before an element and after it, each from the nearest. */
export function sidesOf(el: Element, controls: Element[]): Element[][] {
  const own = controls.indexOf(el);
  const later = own >= 0 ? own : controls.findIndex((control) => follows(control, el));
  const at = later < 0 ? controls.length : later;
  const sides = [
    controls.slice(Math.max(0, at - MAX_CONTROLS_A_SIDE), at).reverse(),
    controls.slice(at, at + MAX_CONTROLS_A_SIDE),
  ];
  return sides.map((side) => side.filter((other) => !isWithin(other, el) && !isWithin(el, other) && isShown(other)));
}

export function namesBeside(sides: Element[][]): string[] {
  return sides.map(([nearest]) => (nearest ? nameOf(nearest) : ""));
}
