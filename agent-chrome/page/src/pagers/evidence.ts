// Whether controls are a table's own pager. A checkout wizard has a table and a "Next" too, and that one places the order.

import { attributesOf } from "../dom/text.ts";
import { ancestorsOf, isWithin, selfAndAncestors } from "../dom/tree.ts";
import { usableAround } from "../naming/roles.ts";
import { parseCount } from "../text/numbers.ts";
import { COUNT_OF_ROWS, NUMBERED_PAGE, RANGE_OF_ROWS, TURNS_PAGES } from "../words.ts";
import { type Pager, wordingsOfPart } from "./controls.ts";
import { hasUsableRun } from "./numbers.ts";

/** What was found near a table. */
interface Findings {
  table: Element;
  pager: Pager;
  texts: string[];
  hasPageList: boolean;
  /** How many rows the table shows. */
  drawn: number;
}

/** Letter case counts, so that "pageRoot" is no pager. */
const PAGER_NAME = /[pP]ager|[pP]agin(g|at)|PAGER|PAGIN(G|AT)|分页/;

export function isPagerProven({ table, pager, texts, hasPageList, drawn }: Findings): boolean {
  if (hasPageList || texts.some((text) => speaksOfPages(text, drawn))) return true;
  const { anchor } = pager;
  if (!pager.found || !anchor) return false;
  return (
    hasUsableRun(numbersBeside(anchor, pager.numbers)) || saysThatItTurnsPages(anchor) || isInMarkedPager(anchor, table)
  );
}

function speaksOfPages(text: string, drawn: number): boolean {
  if (NUMBERED_PAGE.test(text) || RANGE_OF_ROWS.test(text)) return true;
  return COUNT_OF_ROWS.some((pattern) => (parseCount(pattern.exec(text)?.[1]) ?? 0) > drawn);
}

function numbersBeside(anchor: Element, numbers: Element[]): Element[] {
  const wrapper = ancestorsOf(anchor, 4).at(-1);
  return numbers.filter((el) => isWithin(el, wrapper ?? null));
}

function saysThatItTurnsPages(part: Element): boolean {
  const control = usableAround(part);
  if (control.matches("[rel~=next i],[rel~=prev i]")) return true;
  const names = ["name", "value", "href", "onclick", "id", "class"];
  const clues = [...wordingsOfPart(part), ...attributesOf(part, names), ...attributesOf(control, names)];
  return clues.some((clue) => TURNS_PAGES.test(clue));
}

/** A box around the table too is the whole widget or page, and says nothing of this one control. */
function isInMarkedPager(part: Element, table: Element): boolean {
  for (const box of selfAndAncestors(part)) {
    if (isWithin(table, box)) break;
    const names = [box.localName, ...attributesOf(box, ["class", "id", "aria-label", "data-testid"])];
    if (PAGER_NAME.test(names.join(" "))) return true;
  }
  return false;
}
