// The rows of a table element, and the columns that their cells stand in.

import { TABLES } from "../dom/selectors.ts";
import { isLaidOut } from "../dom/visibility.ts";

/** A row's cells by column. A cell stands in every place that it spans. */
export type Places = (Element | undefined)[];

/** The largest spans that HTML allows. */
const MAX_SPAN = { col: 1000, row: 65534 };

/** The rows that belong to `box` itself and are drawn. */
export function rowsIn(box: Element): Element[] {
  if (box instanceof HTMLTableElement) return [...box.rows].filter(isDrawnRow);
  const stated = [...box.querySelectorAll("[role=row],tr")];
  const candidates = stated.length ? stated.filter((row) => !isInInnerTable(row, box)) : [...box.children];
  const rows = candidates.filter(isDrawnRow);
  // Headings that are drawn over the rows may come after them in the document.
  const headings = rows.filter(
    (row) => row.querySelector("[role=columnheader]") && !row.querySelector("[role=cell],[role=gridcell]"),
  );
  return [...headings, ...rows.filter((row) => !headings.includes(row))];
}

/** Libraries measure their columns by a row of no height that repeats the headings. */
function isDrawnRow(row: Element): boolean {
  return isLaidOut(row) && (row.ariaHidden !== "true" || row.clientHeight > 1);
}

function isInInnerTable(row: Element, box: Element): boolean {
  const table = row.parentElement?.closest(TABLES) ?? null;
  return table !== box && box.contains(table);
}

export function isInSection(row: Element, section: "thead" | "tfoot"): boolean {
  return row.parentElement?.localName === section;
}

export function cellsIn(row: Element): Element[] {
  if (row instanceof HTMLTableRowElement) return [...row.cells].filter(isLaidOut);
  const stated = [...row.querySelectorAll("[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]")];
  const cells = stated.length ? stated.filter((cell) => cell.closest("[role=row]") === row) : [...row.children];
  return cells.filter(isLaidOut);
}

/** How many columns or rows a cell spans. */
export function spanOf(cell: Element, axis: "col" | "row"): number {
  const span = parseInt(cell.getAttribute(`${axis}span`) ?? cell.getAttribute(`aria-${axis}span`) ?? "1", 10);
  // A rowspan of 0 reaches to the end of its section.
  if (span === 0 && axis === "row") return Infinity;
  return span > 0 ? Math.min(span, MAX_SPAN[axis]) : 1;
}

/** Lays rows out in columns. */
export function* layOut(rows: Element[]): Generator<Places> {
  /** By column, the cell that reaches down from a row above. */
  let fromAbove: ({ cell: Element; rowsLeft: number } | undefined)[] = [];
  for (const [at, row] of rows.entries()) {
    const startsSection = at > 0 && row.parentNode !== rows[at - 1].parentNode;
    if (startsSection) fromAbove = [];
    const places: Places = [];
    for (const [column, span] of fromAbove.entries()) {
      if (!span) continue;
      span.rowsLeft--;
      if (span.rowsLeft > 0) places[column] = span.cell;
    }
    let column = 0;
    for (const cell of cellsIn(row)) {
      while (places[column]) column++;
      const down = spanOf(cell, "row");
      for (const end = column + spanOf(cell, "col"); column < end; column++) {
        places[column] = cell;
        if (down > 1) fromAbove[column] = { cell, rowsLeft: down };
      }
    }
    // `map` would pass over the holes, so they become `undefined`.
    yield Array.from(places);
  }
}
