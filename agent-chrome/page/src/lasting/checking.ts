// Tries a target on the page as it is, as the driver would.

import type { Target } from "../finding/matches.ts";
import { findTarget } from "../finding/targets.ts";
import { elementOf } from "../naming/refs.ts";
import { Refusal } from "../refusal.ts";

export type Nested = Target & { within?: Target };

/** An element's place is sought among about this many of its like. */
const MAX_PLACE = 500;

function matchesOf(target: Nested): { count: number; elements: Element[] } {
  try {
    const outer = target.within && findTarget(target.within);
    if (outer && outer.count !== 1) return { count: 0, elements: [] };
    const { count, elements, isPartial } = findTarget(target, outer?.elements[0].id);
    return isPartial && target.exact
      ? { count: 0, elements: [] }
      : { count, elements: elements.map(({ id }) => elementOf(id)) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { count: 0, elements: [] };
  }
}

export function onlyMatchOf(target: Nested): Element | null {
  const { count, elements } = matchesOf(target);
  return count === 1 ? elements[0] : null;
}

export function firstUnique(targets: Iterable<Nested>, el: Element): Nested | undefined {
  for (const target of targets) if (onlyMatchOf(target) === el) return target;
  return undefined;
}

export function firstByPlace(targets: Nested[], el: Element): Nested | undefined {
  for (const target of targets) {
    const nth = matchesOf({ ...target, nth: MAX_PLACE }).elements.indexOf(el);
    if (nth >= 0) return { ...target, nth };
  }
  return undefined;
}
