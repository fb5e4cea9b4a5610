// One table as a person sees it, which the page may draw as several elements.

import { ancestorsOf, follows } from "../dom/tree.ts";
import { boxOf } from "../dom/visibility.ts";
import { headingRows } from "./headings.ts";
import { isInSection, layOut, type Places, rowsIn } from "./layout.ts";

export interface Grid {
  root: Element;
  head: Element[];
  /** Holds the rows of data. */
  body: Element;
  /** Tables that go on with the body's rows. */
  more: Element[];
  foot: Element[];
  /** Fixed columns that are drawn as tables of their own. */
  sides: Grid[];
}

/** The parts of one table line up to within these many pixels. A scroll bar makes the widths differ. */
const LEFT_TOLERANCE = 20;
const WIDTH_TOLERANCE = 40;
const MAX_GAP = 30;
/** More rows than this are no virtual list, and are not sorted. */
const MAX_PLACED_ROWS = 2000;

/** Reads the shape of one table element. If it has only headings, finds its other parts among `tables`. */
export function gridOf(root: Element, tables: Element[]): Grid {
  const rows = rowsIn(root);
  const head = headingRows(rows);
  const grid: Grid = { root, head, body: root, more: [], foot: [], sides: [] };
  if (!head.length || rows.length > head.length) return grid;

  const columns = [...layOut(head)].at(-1) ?? [];
  const next = tables.find((table) => continues(grid, columns, root, table));
  if (next && !hasVisibleHead(next)) {
    grid.body = next;
    addLaterParts(grid, columns, tables);
  } else {
    grid.body = bodyOfPlainBoxes(grid, columns) ?? root;
  }
  return grid;
}

function addLaterParts(grid: Grid, columns: Places, tables: Element[]): void {
  const wrapper = ancestorsOf(grid.body, 5).find((el) => el.contains(grid.root));
  for (const table of tables) {
    const upper = grid.more.at(-1) ?? grid.body;
    if (!wrapper?.contains(table) || !continues(grid, columns, upper, table)) continue;
    const startsAnother = hasVisibleHead(table) || headingRows(rowsIn(table)).some((row) => row.querySelector("th"));
    if (startsAnother) return;
    if (/foot|summary/i.test(`${table.className} ${table.parentElement?.className}`)) {
      grid.foot = rowsIn(table);
      return;
    }
    grid.more.push(table);
  }
}

function hasVisibleHead(table: Element): boolean {
  const first = rowsIn(table).at(0);
  return first !== undefined && isInSection(first, "thead") && boxOf(first).height > 1;
}

/** Whether `table` goes on where `upper`, a part of the grid, ends. */
function continues(grid: Grid, columns: Places, upper: Element, table: Element): boolean {
  if (upper.contains(table) || !isAlignedUnder(grid, upper, table)) return false;
  if (isAsWide(grid, table)) return true;
  const [firstRow] = layOut(rowsIn(table).slice(0, 1));
  return firstRow?.length === columns.length && boxOf(table).top - boxOf(upper).bottom < MAX_GAP;
}

function isAlignedUnder(grid: Grid, upper: Element, el: Element): boolean {
  const isNear = ancestorsOf(upper, 4).some((box) => box.contains(el));
  if (!isNear || el.contains(upper) || !follows(el, upper)) return false;
  return Math.abs(boxOf(el).left - boxOf(grid.root).left) < LEFT_TOLERANCE;
}

function isAsWide(grid: Grid, el: Element): boolean {
  return Math.abs(boxOf(el).width - boxOf(grid.root).width) < WIDTH_TOLERANCE;
}

/** A virtual body may be plain boxes with no roles: rows with a child for each column, each under its heading. */
function bodyOfPlainBoxes(grid: Grid, columns: Places): Element | null {
  for (const wrapper of ancestorsOf(grid.root, 3)) {
    for (const box of wrapper.querySelectorAll("div")) {
      if (isAlignedUnder(grid, grid.root, box) && isAsWide(grid, box) && fitsColumns(box, columns))
        return box.parentElement;
    }
  }
  return null;
}

function fitsColumns(row: Element, columns: Places): boolean {
  const lefts = [...row.children].map((cell) => cell.getBoundingClientRect().left);
  if (lefts.length < 2 || lefts.length < columns.length - 1) return false;
  return lefts.every((left, at) => Math.abs(left - boxOf(columns[at] ?? row).left) < LEFT_TOLERANCE);
}

/** The row elements below the headings, from top to bottom. */
export function bodyRows(grid: Grid): Element[] {
  if (!grid.body.isConnected) return [];
  const all = [grid.body, ...grid.more].flatMap(rowsIn);
  const rows = all.filter((row) => !grid.head.includes(row) && !isInSection(row, "thead"));
  // A virtual list may reuse its rows in any order.
  const arePlaced =
    rows.length > 0 && rows.length < MAX_PLACED_ROWS && getComputedStyle(rows[0]).position === "absolute";
  return arePlaced ? rows.sort((a, b) => boxOf(a).top - boxOf(b).top) : rows;
}
