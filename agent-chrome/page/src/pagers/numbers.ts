// A pager's row of page numbers.

import { CURRENT } from "../dom/selectors.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { isPartOfUsable, usableAround } from "../naming/roles.ts";
import { isDisabled, looksDisabled } from "../naming/states.ts";
import { captionOf } from "./parts.ts";

const DATE_PARAMETER = /year|month|week|day|quarter|^[ymd]$/i;
const CURRENT_CLASS = /(^|[-_ ])(active|current|curr?|selected|checked|highlight|on|this-page)($|[-_ ])/i;

/** The number that a part shows, as "3" or "[3]"; 0 if it shows none. */
export function pageNumberOf(el: Element): number {
  if (el.closest("[role=combobox]")) return 0;
  return Number(/^\[?(\d+)\]?$/.exec(captionOf(el))?.[1] ?? 0);
}

/** The parts that show a page's number. A report's years and months are a row of numbers too. */
export function pageNumbersAmong(parts: Element[]): Element[] {
  const numbers = parts.filter((el) => pageNumberOf(el) && !DATE_PARAMETER.test(numberedParameterOf(el)));
  const areYears = numbers.every((el) => pageNumberOf(el) >= 1990 && pageNumberOf(el) <= 2100);
  return areYears ? [] : numbers;
}

/** The name under which a link's address has the link's own number, unless it has it under several. */
function numberedParameterOf(el: Element): string {
  const query = new URLSearchParams(el.closest("a")?.search);
  const names = [...query].filter(([, value]) => Number(value) === pageNumberOf(el)).map(([name]) => name);
  return names.length === 1 ? names[0] : "";
}

/** The number of the page that is shown: the one that is marked, or the one of its run that is no link. */
export function currentAmong(numbers: Element[]): Element | undefined {
  const marked = numbers.find(
    (el, at) => isMarkedCurrent(el, numbers) && (numbers.length === 1 || neighboursInRun(numbers, at).length > 0),
  );
  const unusable = numbers.find((el, at) => !leadsAnywhere(el) && neighboursInRun(numbers, at).some(leadsAnywhere));
  return marked ?? unusable ?? setOffByStyle(numbers.filter((_, at) => neighboursInRun(numbers, at).length > 0));
}

function leadsAnywhere(el: Element): boolean {
  return isPartOfUsable(el) && !isDisabled(el);
}

/** The one number that is drawn unlike all the others. The one under the mouse may differ too, so it comes last. */
function setOffByStyle(run: Element[]): Element | undefined {
  const looks = run.map((el) => {
    const { color, fontWeight } = getComputedStyle(el);
    return [color, fontWeight, getComputedStyle(usableAround(el)).backgroundColor].join();
  });
  const unlike = run.filter(
    (el, at) => isPartOfUsable(el) && looks.indexOf(looks[at]) === looks.lastIndexOf(looks[at]),
  );
  const candidates = unlike.length > 1 ? unlike.filter((el) => !el.matches(":hover")) : unlike;
  return run.length > 2 && candidates.length === 1 ? candidates[0] : undefined;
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

/** The last of the numbers that count on from `page`. Others, such as the size of a page, stand among them. */
export function lastOfRun(numbers: Element[], page: number | null): number | null {
  const shown = new Set(numbers.map(pageNumberOf));
  if (page === null || !shown.has(page) || !hasUsableRun(numbers)) return null;
  let last = page;
  while (shown.has(last + 1)) last++;
  return last;
}
