// Tells a row that stands for one record from one that only lays a page out.

import { ROWS } from "../dom/selectors.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { nameOf } from "../naming/names.ts";

/** The rows and cards that `el` is or lies in, from the inside out, less the rows of layout tables. */
export function recordRowsAround(el: Element): Element[] {
  return selfAndAncestors(el).filter((part) => part.matches(ROWS) && !isLayoutRow(part, el));
}

/** A table of records has column headings, or else repeats the control from row to row. */
function isLayoutRow(row: Element, control: Element): boolean {
  const table = row instanceof HTMLTableRowElement ? row.closest("table") : null;
  if (!table) return false;
  if (table.matches("[role=presentation],[role=none]") || row.parentElement?.localName === "tfoot") return true;
  if (hasColumnHeadings(table)) return false;
  const neighbours = [row.previousElementSibling, row.nextElementSibling];
  return !neighbours.some((neighbour) => neighbour && holdsTwin(neighbour, control));
}

function hasColumnHeadings(table: HTMLTableElement): boolean {
  const cells = [...(table.rows.item(0)?.cells ?? [])];
  const headings = cells.filter((cell) => cell.localName === "th" || cell.parentElement?.parentElement === table.tHead);
  return headings.length > 1;
}

function holdsTwin(row: Element, control: Element): boolean {
  const name = nameOf(control);
  return [...row.getElementsByTagName(control.localName)].some((other) => nameOf(other) === name);
}

/** The other rows of the same list or table section. */
export function siblingRowsOf(row: Element): Element[] {
  const siblings = [];
  for (let el = row.parentNode?.firstElementChild; el; el = el.nextElementSibling) {
    if (el !== row && el.matches(ROWS)) siblings.push(el);
  }
  return siblings;
}
