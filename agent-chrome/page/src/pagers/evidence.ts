// Whether controls are a table's own pager. A checkout wizard has a table and a "Next" too, and that one places the order.

import { attributesOf } from "../dom/text.ts";
import { ancestorsOf, isWithin, selfAndAncestors } from "../dom/tree.ts";
import { usableAround } from "../naming/roles.ts";
import { parseCount } from "../text/numbers.ts";
import { COUNT_OF_ROWS, NUMBERED_PAGE, TURNS_PAGES } from "../words/words.ts";
import { type Pager, wordingsOfPart } from "./controls.ts";
import { hasUsableRun } from "./numbers.ts";

/** What was found near a table. */
interface Findings {
  table: Element;
  pager: Pager;
  parts: Element[];
  texts: string[];
  /** It has a field for the page, or says which of the rows are shown. */
  showsPosition: boolean;
  /** The texts say that there is no other page, so they vouch for no control. */
  isOnlyPage: boolean;
  /** How many rows the table shows. */
  drawn: number;
}

/** Letter case counts, so that "pageRoot" is no pager. */
const PAGER_NAME = /[pP]ager|[pP]agin(g|at)|PAGER|PAGIN(G|AT)|分页/;

export function isPagerProven({ table, pager, parts, texts, showsPosition, isOnlyPage, drawn }: Findings): boolean {
  if (showsPosition) return true;
  if (!isOnlyPage && texts.some((text) => speaksOfPages(text, drawn))) return true;
  const { anchor } = pager;
  if (!pager.found || !anchor) return false;
  if (hasUsableRun(numbersBeside(pager)) || isInMarkedPager(anchor, table)) return true;
  if (isCodedToTurnPages(anchor)) return true;
  // A form of several pages has a "Next page" too. A pager that posts has a "Previous page" beside it.
  const hasCompany = parts.some((part) => usableAround(part) !== usableAround(anchor) && saysThatItTurnsPages(part));
  return saysThatItTurnsPages(anchor) && (hasCompany || !postsAForm(usableAround(anchor)));
}

function speaksOfPages(text: string, drawn: number): boolean {
  if (NUMBERED_PAGE.test(text)) return true;
  return COUNT_OF_ROWS.some((pattern) => (parseCount(pattern.exec(text)?.[1]) ?? 0) > drawn);
}

export function numbersBeside({ anchor, numbers }: Pager): Element[] {
  const wrapper = ancestorsOf(anchor, 4).at(-1);
  return numbers.filter((el) => isWithin(el, wrapper ?? null));
}

function saysThatItTurnsPages(part: Element): boolean {
  return wordingsOfPart(part).some((wording) => TURNS_PAGES.test(wording));
}

function isCodedToTurnPages(part: Element): boolean {
  const control = usableAround(part);
  if (control.matches("[rel~=next i],[rel~=prev i]")) return true;
  // An input's value is what it shows.
  const names = ["name", "href", "onclick", "id", "class", ...(control instanceof HTMLInputElement ? [] : ["value"])];
  return [...attributesOf(part, names), ...attributesOf(control, names)].some((clue) => TURNS_PAGES.test(clue));
}

function postsAForm(control: Element): boolean {
  if (!(control instanceof HTMLButtonElement || control instanceof HTMLInputElement) || !control.form) return false;
  const method = control.getAttribute("formmethod") ?? control.form.getAttribute("method");
  return method?.toLowerCase() === "post";
}

/** A box around the table too is the whole widget or page, and says nothing of this one control. */
export function isInMarkedPager(part: Element, table: Element): boolean {
  for (const box of selfAndAncestors(part)) {
    if (isWithin(table, box)) break;
    const names = [box.localName, ...attributesOf(box, ["class", "id", "aria-label", "data-testid"])];
    if (PAGER_NAME.test(names.join(" "))) return true;
  }
  return false;
}
