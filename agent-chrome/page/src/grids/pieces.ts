// The elements that grids are drawn with, as HTML and ARIA mark them. One grid may take several.

import { TABLES } from "../dom/selectors.ts";
import { queryAll } from "../dom/tree.ts";
import { isLaidOut, isVisible } from "../dom/visibility.ts";
import { isPagerRow } from "../pagers/controls.ts";
import { headingRows } from "./headings.ts";
import { cellsIn, isInSection } from "./spans.ts";

export interface Piece {
  box: Element;
  head: Element[];
  /** In a grid that has no elements for its rows, each cell is one of these. */
  rows: Element[];
  cellsOf: (row: Element) => Element[];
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
  if (box instanceof HTMLTableElement) {
    const hasHeadings = box.tHead !== null || box.querySelector("[role=row]") !== null;
    return !box.matches(PRESENTATION) || hasHeadings || (Boolean(outer) && !(outer instanceof HTMLTableElement));
  }
  return box.matches(TABLES) || (!outer && !box.matches("[role=rowgroup]"));
}

function htmlPiece(box: HTMLTableElement): Piece {
  const rows = [...box.rows].filter(isDrawnRow);
  const head = headingRows(rows);
  return { box, head, rows: rows.slice(head.length).filter((row) => !isInSection(row, "thead")), cellsOf: cellsIn };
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

  const head = headings.length ? [...holders] : headingRows(all);
  const headBox = head[0]?.closest("[role=rowgroup]");
  const sharesItsGroup = all.some((row) => !head.includes(row) && headBox?.contains(row) && !holdsOnlyFilters(row));
  const rows = all.filter((row) => !head.includes(row) && (sharesItsGroup || !headBox?.contains(row)));
  return { box, head, rows, cellsOf: cellsIn };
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
  if (!isLaidOut(row)) return false;
  const mayBeRuler = row.ariaHidden === "true" || isInSection(row, "thead") || !row.previousElementSibling;
  return !mayBeRuler || row.clientHeight > 1 || getComputedStyle(row).display !== "table-row";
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
  const isNamed = box.parentElement?.closest("[class*=pager i],[class*=pagin i]")?.querySelector("th") === null;
  return all.length === 1 && (isInSpanningCell || isNamed) && isPagerRow(box);
}
