// Which rows of a table are its headings.

import { cellText, lookOf } from "../tables/cells.ts";
import { cellsIn, isInSection } from "./spans.ts";

/** Headings under a title are sought in this many rows. */
const ROWS_UNDER_TITLE = 5;
const HEADING_ROW_NAME = /(?<!group[-_]?)head(er|ing)?([-_]?row)?($| )/i;

/** The leading rows that are headings. */
export function headingRows(rows: Element[]): Element[] {
  const titled = titleAndHeadings(rows);
  if (titled.length) return titled;
  const isDeclared = rows.length > 0 && isInSection(rows[0], "thead") && cellsIn(rows[0]).length > 1;
  const firstOther = rows.findIndex((row, at) =>
    isDeclared ? !isInSection(row, "thead") : !goesOnAsHeading(rows, at),
  );
  if (firstOther < 0) return rows;
  if (firstOther > 0) return rows.slice(0, firstOther);
  return startsWithStyledHeading(rows, cellsIn) ? [rows[0]] : [];
}

/** Under the first headings, a row with an ordinary cell is a record, and a row of one cell is its group's title. */
function goesOnAsHeading(rows: Element[], at: number): boolean {
  if (at === 0 || isInSection(rows[at], "thead")) return isMarkedAsHeading(rows[at]);
  const cells = cellsIn(rows[at]);
  const isRecord = cells.some((cell) => cell.matches("td:has(input[type=checkbox],input[type=radio])"));
  return cells.length > 1 && !isRecord && (isMarkedAsHeading(rows[at]) || isFilterRow(rows[at]));
}

export function isFilterRow(row: Element): boolean {
  return /filter|search/i.test(row.className) && row.querySelector("input,select") !== null;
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
  const isNamed =
    HEADING_ROW_NAME.test(row.className) ||
    (cells.length > 1 && cells.every((cell) => HEADING_ROW_NAME.test(cell.className)));
  if (isNamed && cells.every(couldBeHeading)) return true;
  const headings = cells.filter((cell) => cell.matches("th:not([scope=row]),[role=columnheader]"));
  const others = cells.filter((cell) => !headings.includes(cell));
  return headings.length > 0 && headings.length >= others.length && !others.some(cellText);
}

/** Old pages, and grids of plain boxes, set their headings off by style alone. */
export function startsWithStyledHeading(rows: Element[], cellsOf: (row: Element) => Element[]): boolean {
  if (rows.length < 2 || !rows[0].textContent.trim() || !cellsOf(rows[0]).every(couldBeHeading)) return false;
  // With striped rows, the first differs from the second, and not from the third.
  const [first, second, third] = rows.slice(0, 3).map((row) => lookOf(row, cellsOf(row).at(-1)));
  return first !== second && first !== third;
}

export function couldBeHeading(cell: Element): boolean {
  const isNumberOrDate = /^[-\d.,/: ]+$/.test(cellText(cell));
  return !isNumberOrDate && !cell.querySelector("input[type=text],select");
}
