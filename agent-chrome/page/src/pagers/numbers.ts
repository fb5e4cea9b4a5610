// A pager's row of page numbers.

import { CURRENT } from "../dom/selectors.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { isPartOfUsable } from "../naming/roles.ts";
import { looksDisabled } from "../naming/states.ts";
import { AROUND_PAGE_NUMBER, PAGE } from "../words.ts";
import { captionOf } from "./parts.ts";

const CURRENT_CLASS = /(^|[-_ ])(active|current|curr?|selected|on|this-page)($|[-_ ])/i;

/** The number that a part shows, as "3" or "[3]"; 0 if it shows none. */
export function pageNumberOf(el: Element): number {
  return Number(/^\[?(\d+)\]?$/.exec(captionOf(el))?.[1] ?? 0);
}

/** The number of the page that is shown: the one that is marked, or the one of its run that is no link. */
export function currentAmong(numbers: Element[]): Element | undefined {
  const marked = numbers.find(
    (el, at) => isMarkedCurrent(el, numbers) && (numbers.length === 1 || neighboursInRun(numbers, at).length > 0),
  );
  return marked ?? numbers.find((el, at) => !isPartOfUsable(el) && neighboursInRun(numbers, at).some(isPartOfUsable));
}

/** Whether some numbers follow each other, and can be used. */
export function hasUsableRun(numbers: Element[]): boolean {
  return numbers.some((el, at) => neighboursInRun(numbers, at).length > 0 && isPartOfUsable(el) && !looksDisabled(el));
}

/** The parts on either side of one that count on from it. */
function neighboursInRun(numbers: Element[], at: number): Element[] {
  const neighbours = [];
  for (const step of [-1, 1]) {
    const neighbour = numbers[at + step];
    if (neighbour && pageNumberOf(neighbour) === pageNumberOf(numbers[at]) + step) neighbours.push(neighbour);
  }
  return neighbours;
}

function isMarkedCurrent(el: Element, numbers: Element[]): boolean {
  for (const box of selfAndAncestors(el, 3)) {
    const isMarked = box.matches(CURRENT) || CURRENT_CLASS.test(box.getAttribute("class") ?? "");
    if (isMarked && numbers.every((other) => other === el || !box.contains(other))) return true;
  }
  return false;
}

/** A drop-down of the numbers from 1, beside the word for a page. */
export function isPageList(el: Element): el is HTMLSelectElement {
  if (!(el instanceof HTMLSelectElement) || el.length < 2) return false;
  const countsUp = [...el.options].every(
    (option, at) => option.label.replace(AROUND_PAGE_NUMBER, "") === String(at + 1),
  );
  return countsUp && PAGE.test(el.parentElement?.textContent ?? "");
}
