// The columns that an HTML table's cells stand in, given their spans.

import { isLaidOut } from "../dom/visibility.ts";

/** A row's cells by column. A cell stands in every place that it spans. */
export type Places = (Element | undefined)[];

/** The largest spans that HTML allows. */
const MAX_SPAN = { col: 1000, row: 65534 };
const CELLS = "[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";

export function isInSection(row: Element, section: "thead" | "tfoot"): boolean {
  return row.parentElement?.localName === section;
}

/** The cells of a row that are drawn. Headings may lie in the heading of their group. */
export function cellsIn(row: Element): Element[] {
  if (row instanceof HTMLTableRowElement) return cellsOfTableRow(row).filter(isLaidOut);
  if (row.matches(CELLS)) return [row];
  const stated = [...row.querySelectorAll(CELLS)].filter((cell) => isOwnCell(cell, row));
  const cells = stated.map((cell) => (cell.role === "columnheader" ? wholeHeading(cell, row) : cell));
  return (cells.length ? cells : [...row.children]).filter(isLaidOut);
}

/** Some libraries mark only a heading's words, and not the cell around them. */
function wholeHeading(heading: Element, row: Element): Element {
  const cell = [...row.children].find((child) => child.contains(heading));
  return cell && cell.querySelectorAll(CELLS).length === 1 && !cell.matches(CELLS) ? cell : heading;
}

/** A script may put plain boxes in a row, over an empty cell that holds their room. */
function cellsOfTableRow(row: HTMLTableRowElement): Element[] {
  const cells = [...row.cells];
  const hasBoxes = row.childElementCount > cells.length && row.querySelector(":scope > div") !== null;
  return hasBoxes ? [...row.children].filter((el) => !el.matches("[colspan]:empty")) : cells;
}

function isOwnCell(cell: Element, row: Element): boolean {
  const nearestRow = cell.closest("[role=row]");
  return nearestRow === row || !row.contains(nearestRow);
}

/** How many columns or rows a cell spans. */
export function spanOf(cell: Element, axis: "col" | "row"): number {
  const span = parseInt(cell.getAttribute(`${axis}span`) ?? cell.getAttribute(`aria-${axis}span`) ?? "1", 10);
  // A rowspan of 0 reaches to the end of its section.
  if (span === 0 && axis === "row") return Infinity;
  return span > 0 ? Math.min(span, MAX_SPAN[axis]) : 1;
}

/** Lays rows out in columns. */
export function* layOut(rows: Element[], cellsOf: (row: Element) => Element[] = cellsIn): Generator<Places> {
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
    for (const cell of cellsOf(row)) {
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
