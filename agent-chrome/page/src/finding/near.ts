// What a caller may have meant, when a target's wording matches nothing.

import { CONTROLS } from "../dom/selectors.ts";
import { queryAll } from "../dom/tree.ts";
import { describe, type Described } from "../naming/describe.ts";
import { isShown } from "../naming/faces.ts";
import { nameOf } from "../naming/names.ts";
import { similarity } from "../text/likeness.ts";

const MAX_COMPARED = 3000;
const MAX_LISTED = 5;
const MIN_SIMILARITY = 0.5;

/** The controls whose names are most like the wording. */
export function nearMatches(wording: string): Described[] {
  const controls = queryAll(`${CONTROLS},[role],[onclick],[contenteditable]`).slice(0, MAX_COMPARED).filter(isShown);
  const scored = controls.map((el) => ({ el, score: similarity(nameOf(el), wording) }));
  const near = scored.filter(({ score }) => score >= MIN_SIMILARITY).sort((a, b) => b.score - a.score);
  return near.slice(0, MAX_LISTED).map(({ el }) => describe(el));
}
