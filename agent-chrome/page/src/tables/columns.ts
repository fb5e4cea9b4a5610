// The names of a table's columns.

import { boxOf } from "../dom/visibility.ts";
import { tidy } from "../text/strings.ts";
import { cellText } from "./cells.ts";
import { bodyRows, type Grid } from "./grid.ts";
import { layOut, type Places } from "./layout.ts";

/** A column that only a fixed side table has. */
export interface SideColumn {
  side: Grid;
  /** Its place in the side table. */
  column: number;
  name: string;
  isOnLeft: boolean;
}

/** This many rows are looked at to count the columns. */
const SAMPLED_ROWS = 20;

export function headersOf(grid: Grid): string[] {
  const sides = sideColumns(grid);
  const left = sides.filter((side) => side.isOnLeft).map((side) => side.name);
  const right = sides.filter((side) => !side.isOnLeft).map((side) => side.name);
  return [...left, ...ownHeaders(grid), ...right];
}

/** The headers, less those of side tables. */
export function ownHeaders(grid: Grid): string[] {
  const headers = writtenHeaders(grid);
  const sample = [...layOut(bodyRows(grid).slice(0, SAMPLED_ROWS))];
  const ordinary = headers.length ? sample.filter(hasSeveralCells) : sample;
  const columnCount = widthOf(ordinary);
  // The filler above a scroll bar is no column.
  while (columnCount && headers.length > columnCount && !headers.at(-1)) headers.pop();
  while (headers.length < columnCount) headers.push(`Column ${headers.length + 1}`);
  return headers;
}

function writtenHeaders(grid: Grid): string[] {
  const layers = [...layOut(grid.head)];
  const width = widthOf(layers);
  // A row that spans the whole table is its title.
  const naming = layers.length === 1 || width === 1 ? layers : layers.filter(hasSeveralCells);
  const headers = [];
  for (let column = 0; column < width; column++) {
    const cells = new Set(naming.flatMap((layer) => layer[column] ?? []));
    const texts = [...cells].map((cell) => tidy(cellText(cell)));
    headers.push(texts.filter(Boolean).join(" / "));
  }
  return headers;
}

function widthOf(rows: Places[]): number {
  return Math.max(0, ...rows.map((places) => places.length));
}

function hasSeveralCells(places: Places): boolean {
  return new Set(places).size > 1;
}

export function sideColumns(grid: Grid): SideColumn[] {
  const own = ownHeaders(grid);
  const columns = [];
  for (const side of grid.sides) {
    const isOnLeft = middleOf(side) < middleOf(grid);
    for (const [column, name] of ownHeaders(side).entries()) {
      if (name && !own.includes(name)) columns.push({ side, column, name, isOnLeft });
    }
  }
  return columns;
}

function middleOf(grid: Grid): number {
  const { left, width } = boxOf(grid.root);
  return left + width / 2;
}
