// Finds the tables in sight, and joins the parts of each.

import { TABLES } from "../dom/selectors.ts";
import { queryAll } from "../dom/tree.ts";
import { boxOf, isVisible } from "../dom/visibility.ts";
import { isPagerRow } from "../pagers/controls.ts";
import { ownHeaders } from "./columns.ts";
import { bodyRows, type Grid, gridOf } from "./grid.ts";
import { cellsIn, rowsIn } from "./layout.ts";
import { LEVEL_TOLERANCE } from "./rows.ts";

/** A fixed column touches its table, or lies over it, to within this many pixels. */
const SIDE_GAP = 3;

export function allGrids(): Grid[] {
  const shown = queryAll(TABLES).filter((el) => isVisible(el) && !el.matches("[role=presentation],[role=none]"));
  const tables = shown.filter((el) => !onlyArrangesTables(el) && !onlyLaysOutPager(el));
  const found = tables.map((table) => gridOf(table, tables));
  const grids = found.filter((grid) => !found.some((other) => isPartOf(grid, other)));

  // The table with the most columns is the main one, and takes the others as its sides.
  for (const grid of grids.toSorted(widestFirst)) {
    if (!isSideOfAny(grid, grids)) grid.sides = grids.filter((side) => standsBeside(side, grid));
  }
  return grids.filter((grid) => !isSideOfAny(grid, grids));
}

function onlyArrangesTables(table: Element): boolean {
  if (!table.querySelector(TABLES)) return false;
  const rows = rowsIn(table);
  const withData = rows.filter((row) => !row.querySelector(TABLES) && cellsIn(row).length > 1);
  return withData.length <= rows.length / 2;
}

/** A pager in a row of a table may be a table itself. */
function onlyLaysOutPager(table: Element): boolean {
  return Boolean(table.parentElement?.matches("td[colspan]")) && rowsIn(table).length === 1 && isPagerRow(table);
}

function isPartOf(part: Grid, whole: Grid): boolean {
  if (part === whole) return false;
  return (
    whole.body === part.root || whole.more.includes(part.root) || whole.foot.some((row) => part.root.contains(row))
  );
}

function widestFirst(a: Grid, b: Grid): number {
  return ownHeaders(b).length - ownHeaders(a).length || boxOf(b.root).width - boxOf(a.root).width;
}

function isSideOfAny(grid: Grid, grids: Grid[]): boolean {
  return grids.some((other) => other.sides.includes(grid));
}

export function areNested(a: Grid, b: Grid): boolean {
  return a.root.contains(b.root) || b.root.contains(a.root);
}

function standsBeside(side: Grid, main: Grid): boolean {
  if (side.sides.length || areNested(side, main)) return false;
  const sideBox = boxOf(side.root);
  const mainBox = boxOf(main.root);
  const isLevel = Math.abs(sideBox.top - mainBox.top) < LEVEL_TOLERANCE;
  const touches = sideBox.left < mainBox.right + SIDE_GAP && sideBox.right > mainBox.left - SIDE_GAP;
  if (!isLevel || !touches) return false;
  const [sideRow] = bodyRows(side);
  const [mainRow] = bodyRows(main);
  return !sideRow || !mainRow || Math.abs(boxOf(sideRow).height - boxOf(mainRow).height) < LEVEL_TOLERANCE;
}
