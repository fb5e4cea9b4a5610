// Which rows of a table are its headings.

import { cellText } from "./cells.ts";
import { cellsIn, isInSection } from "./layout.ts";

/** Headings under a title are sought in this many rows. */
const ROWS_UNDER_TITLE = 5;

/** The leading rows that are headings. */
export function headingRows(rows: Element[]): Element[] {
  const titled = titleAndHeadings(rows);
  if (titled.length) return titled;
  const firstOther = rows.findIndex((row) => !isMarkedAsHeading(row));
  if (firstOther < 0) return rows;
  if (firstOther > 0) return rows.slice(0, firstOther);
  return startsWithStyledHeading(rows) ? [rows[0]] : [];
}

/** A first row of one cell is a title, if headings follow it. */
function titleAndHeadings(rows: Element[]): Element[] {
  const [title, ...below] = rows.slice(0, 1 + ROWS_UNDER_TITLE);
  if (below.length < 2 || !title.matches(":not(thead) > *")) return [];
  if (cellsIn(title).length !== 1 || cellsIn(below[0]).length < 2) return [];
  const headings = headingRows(below);
  return headings.length ? [title, ...headings] : [];
}

function isMarkedAsHeading(row: Element): boolean {
  if (isInSection(row, "thead")) return true;
  const cells = cellsIn(row);
  const headings = cells.filter((cell) => cell.matches("th:not([scope=row]),[role=columnheader]"));
  const others = cells.filter((cell) => !headings.includes(cell));
  return headings.length > 0 && headings.length >= others.length && !others.some(cellText);
}

/** Old pages set their headings off by style alone. */
function startsWithStyledHeading(rows: Element[]): boolean {
  if (rows.length < 2 || !cellsIn(rows[0]).every(couldBeHeading)) return false;
  // With striped rows, the first differs from the second, and not from the third.
  const look = lookOf(rows[0]);
  return look !== lookOf(rows[1]) && look !== lookOf(rows[2]);
}

function couldBeHeading(cell: Element): boolean {
  const isNumberOrDate = /^[-\d.,/: ]+$/.test(cellText(cell));
  return !isNumberOrDate && !cell.querySelector("input[type=text],select");
}

function lookOf(row: Element | undefined): string | null {
  const cell = row && cellsIn(row).at(-1);
  if (!cell) return null;
  const { fontWeight } = getComputedStyle(cell.querySelector("b,strong") ?? cell);
  return [fontWeight, getComputedStyle(cell).backgroundColor, getComputedStyle(row).backgroundColor].join();
}
