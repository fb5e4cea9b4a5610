// The elements that grids are drawn with, as HTML and ARIA mark them. One grid may take several.

import { TABLES } from "../dom/selectors.ts";
import { ownTexts, textOf } from "../dom/text.ts";
import { inDocumentOrder, queryAll, selfAndAncestors } from "../dom/tree.ts";
import { boxOf, isLaidOut, isVisible } from "../dom/visibility.ts";
import { isPagerRow } from "../pagers/controls.ts";
import { MARKED_PAGER } from "../pagers/parts.ts";
import { headingRows, isFilterRow } from "./headings.ts";
import { cellsIn, isInSection } from "./spans.ts";

export interface Piece {
  box: Element;
  head: Element[];
  /** In a grid that has no elements for its rows, each cell is one of these. */
  rows: Element[];
  cellsOf: (row: Element) => Element[];
  /** The page says that it is no table. It may still be the body of one. */
  isOnlyLayout?: boolean;
}

const PRESENTATION = "[role=presentation],[role=none]";
const BODY_CELLS = "[role=cell],[role=gridcell]";

export function markedPieces(): Piece[] {
  const pieces = [];
  for (const box of queryAll(`${TABLES},:has(> [role=rowgroup]),:has(> [role=row])`)) {
    if (!standsForItself(box) || !isVisible(box)) continue;
    const piece = box instanceof HTMLTableElement ? htmlPiece(box) : ariaPiece(box);
    if (!onlyArrangesTables(piece) && !onlyLaysOutPager(piece)) pieces.push(piece);
  }
  return pieces;
}

/** Whether the rows in `box` are its own. Some libraries mark rows, and nothing around them. */
function standsForItself(box: Element): boolean {
  const outer = box.parentElement?.closest(TABLES);
  if (box.closest("thead,[role=columnheader]")) return false;
  if (box instanceof HTMLTableElement) {
    return !holdsChildRows(box);
  }
  return box.matches(TABLES) || (!outer && !box.matches("[role=rowgroup]"));
}

function htmlPiece(box: HTMLTableElement): Piece {
  const rows = [...box.rows].filter(isDrawnRow);
  const isMarked =
    box.tHead !== null ||
    box.querySelector("[role=row]") !== null ||
    Boolean(box.parentElement?.closest("[role=grid],[role=treegrid]"));
  if (box.matches(PRESENTATION) && !isMarked) return { box, head: [], rows, cellsOf: cellsIn, isOnlyLayout: true };
  const head = headingRows(rows);
  const body = rows.slice(head.length).filter((row) => !isInSection(row, "thead"));
  return { box, head, rows: box.querySelector("table") ? body.flatMap(withChildRows) : body, cellsOf: cellsIn };
}

function withChildRows(row: HTMLTableRowElement): Element[] {
  const inner = row.cells.length === 1 ? row.querySelector("table") : null;
  return inner && holdsChildRows(inner) ? [...inner.rows].filter(isDrawnRow).flatMap(withChildRows) : [row];
}

/** A tree may draw the children of a row as a table under it, with the same columns. */
function holdsChildRows(table: HTMLTableElement): boolean {
  const cell = table.parentElement?.closest("td[colspan]");
  const parent = cell?.parentElement?.previousElementSibling;
  const [first] = table.rows;
  if (!first || !(parent instanceof HTMLTableRowElement) || cell?.parentElement?.childElementCount !== 1) return false;
  return first.cells.length === parent.cells.length && !first.querySelector("th") && !isPagerRow(table);
}

function ariaPiece(box: Element): Piece {
  function own(selector: string): Element[] {
    return [...box.querySelectorAll(selector)].filter((el) => !isInInnerTable(el, box) && isDrawnRow(el));
  }
  const headings = own("[role=columnheader]").filter((cell) => !cell.parentElement?.closest("[role=columnheader]"));
  const holders = new Set(headings.map((cell) => rowAround(cell, box) ?? cell.parentElement ?? box));
  const marked = own("[role=row]").filter((row) => !row.querySelector("[role=row]") || row.querySelector(TABLES));
  const looseCells = own(BODY_CELLS).filter((cell) => !rowAround(cell, box));
  const isUnmarked = !marked.length && !looseCells.length && !headings.length && !box.querySelector(TABLES);
  const all = isUnmarked ? [...box.children].filter(isDrawnRow) : [...marked, ...looseCells];

  const markedHead = headings.length ? [...holders] : headingRows(looseCells.length ? [] : all);
  const head = markedHead.length ? markedHead : headingsAbove(all, box);
  const headBox = head[0]?.closest("[role=rowgroup]");
  const sharesItsGroup = all.some((row) => !head.includes(row) && headBox?.contains(row) && !holdsOnlyFilters(row));
  const rows = all.filter(
    (row) => !head.includes(row) && !isFilterRow(row) && (sharesItsGroup || !headBox?.contains(row)),
  );
  const titles = titlesAmong(rows);
  const isOneCell = new Set([...titles, ...(markedHead.length ? [] : head)]);
  return {
    box,
    head,
    rows: titles.length ? inDocumentOrder([...rows, ...titles]) : rows,
    cellsOf: (row) => (isOneCell.has(row) ? [row] : cellsIn(row)),
  };
}

/** The title of a group may stand between the rows without being marked as one. */
function titlesAmong(rows: Element[]): Element[] {
  const parent = rows[0]?.parentElement;
  if (!parent || !rows[0].matches("[role=row]") || rows.some((row) => row.parentElement !== parent)) return [];
  const others = [...parent.children].filter(
    (el) => !el.matches("[role=row]") && !el.querySelector("[role=row],[role=columnheader]"),
  );
  return others.filter(
    (el) =>
      textOf(el, 1) !== "" && isVisible(el) && getComputedStyle(el).position === getComputedStyle(rows[0]).position,
  );
}

/** Headings that are marked in no way: the words in the grid that stand over its first cells, one over each. */
function headingsAbove(rows: Element[], box: Element): Element[] {
  const cells = rows.slice(0, 1).flatMap(cellsIn);
  if (!cells.length) return [];
  // The first row may be scrolled half under the headings.
  const top = Math.min(...rows.slice(0, 50).map((row) => boxOf(row).bottom));
  const worded = [...box.querySelectorAll("*")].filter(
    (el) => ownTexts(el).join("").trim() && isVisible(el) && boxOf(el).bottom <= top + 1,
  );
  const headings = worded
    .filter((el) => !rows.some((row) => row.contains(el)))
    .map((el) => {
      return selfAndAncestors(el).findLast((outer) => outer.textContent.trim() === el.textContent.trim()) ?? el;
    });
  const isOver = (heading: Element, cell: Element): boolean => Math.abs(boxOf(heading).left - boxOf(cell).left) < 5;
  return headings.length > 1 && cells.every((cell) => headings.some((heading) => isOver(heading, cell)))
    ? headings
    : [];
}

function holdsOnlyFilters(row: Element): boolean {
  return !row.textContent.trim();
}

function rowAround(cell: Element, box: Element): Element | null {
  const row = cell.closest("[role=row]");
  return row && box.contains(row) ? row : null;
}

/** Libraries measure their columns by a row of no height, which may repeat the headings. */
function isDrawnRow(row: Element): boolean {
  if (row.matches("[role=row]") && isKeptAside(row)) return false;
  if (!isLaidOut(row)) return false;
  const mayBeRuler =
    row.ariaHidden === "true" ||
    isInSection(row, "thead") ||
    !row.previousElementSibling ||
    row.childElementCount === 1;
  return !mayBeRuler || row.clientHeight > 1 || getComputedStyle(row).display !== "table-row";
}

/** A grid hides the rows that it keeps for later or has done with, and does not keep those up to date. */
function isKeptAside(row: Element): boolean {
  const { opacity, visibility } = getComputedStyle(row);
  return opacity === "0" || visibility === "hidden";
}

function isInInnerTable(el: Element, box: Element): boolean {
  const table = el.parentElement?.closest(TABLES) ?? null;
  return table !== box && box.contains(table);
}

function onlyArrangesTables({ box, head, rows }: Piece): boolean {
  if (!box.querySelector(TABLES)) return false;
  const all = [...head, ...rows];
  const withData = all.filter((row) => !row.querySelector(TABLES) && cellsIn(row).length > 1);
  const hasOwnHeadings = head.some((row) => isInSection(row, "thead") || row.matches("[role=row]"));
  return hasOwnHeadings ? false : withData.length <= all.length / 2;
}

function onlyLaysOutPager({ box, head, rows }: Piece): boolean {
  const all = [...head, ...rows];
  const isInSpanningCell = Boolean(box.parentElement?.matches("[colspan]"));
  const isNamed = box.parentElement?.closest(MARKED_PAGER)?.querySelector("th") === null;
  return all.length === 1 && (isInSpanningCell || isNamed) && isPagerRow(box);
}
