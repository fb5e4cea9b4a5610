// Reads the rows that are drawn, and tells data from totals, notes and filler.

import { boxOf } from "../dom/visibility.ts";
import { isPagerRow } from "../pagers/controls.ts";
import { Refusal } from "../refusal.ts";
import { bareLabel, quote, squash, tidy } from "../text/strings.ts";
import { LOADING, NO_DATA, TOTAL } from "../words.ts";
import { cellText } from "./cells.ts";
import { ownHeaders, type SideColumn, sideColumns } from "./columns.ts";
import { bodyRows, type Grid } from "./grid.ts";
import { cellsIn, isInSection, layOut } from "./layout.ts";

export interface Row {
  el: Element;
  cells: string[];
  kind: "data" | "total" | "note" | "blank";
}

/** A row as it is drawn, before it is judged. */
interface DrawnRow {
  el: Element;
  cells: string[];
  /** One cell fills the row. */
  isOneCell: boolean;
  isFoot: boolean;
  isLast: boolean;
  isOnly: boolean;
}

/** Rows whose tops are nearer than this many pixels are level. */
export const LEVEL_TOLERANCE = 4;
const MAX_TOTAL_LABEL = 30;

export function* readRows(grid: Grid): Generator<Row> {
  const rows = [...bodyRows(grid), ...grid.foot];
  const headers = ownHeaders(grid);
  const sides = sideColumns(grid).map((side) => ({ ...side, rows: bodyRows(side.side) }));
  let count = 0;
  for (const places of layOut(rows)) {
    const el = rows[count++];
    // What spans columns is counted once, in the first of them.
    const cells = places.map((cell, column) => (cell && places[column - 1] !== cell ? cellText(cell) : ""));
    const isOneCell = new Set(places).size === 1;
    const isFoot = grid.foot.includes(el) || isInSection(el, "tfoot");
    const kind = kindOf(
      { el, cells, isOneCell, isFoot, isLast: count === rows.length, isOnly: rows.length === 1 },
      headers,
    );
    while (cells.length < headers.length) cells.push("");

    const row = { el, kind, cells };
    let leftCount = 0;
    for (const side of sides) {
      const text = textBeside(row, side, side.rows);
      if (side.isOnLeft) cells.splice(leftCount++, 0, text);
      else cells.push(text);
    }
    yield row;
  }
}

function kindOf(row: DrawnRow, headers: string[]): Row["kind"] {
  const { el, cells } = row;
  const firstText = cells.find(Boolean) ?? "";
  const isStatus = row.isOneCell && (NO_DATA.test(firstText) || LOADING.test(firstText));
  const spansTable = row.isOneCell && headers.length > 1;
  const isEmpty = !firstText && (spansTable || !showsPictureOrField(el));
  const repeatsHead = headers.length > 1 && headers.every((header, column) => header === tidy(cells[column]));
  const saysNoData = row.isOnly && NO_DATA.test(firstText) && cells.filter(Boolean).length === 1;
  if (isEmpty || isStatus || repeatsHead || saysNoData) return "blank";
  if ((spansTable || row.isFoot) && isPagerRow(el)) return "blank";
  if (row.isFoot || isLabelledAsTotal(row)) return "total";
  return spansTable ? "note" : "data";
}

function showsPictureOrField(row: Element): boolean {
  return row.clientHeight > 0 && !row.matches("[aria-hidden=true]") && row.querySelector("img,input,svg") !== null;
}

/** A full row in the middle of a table is a record, even if its name is "Total". */
function isLabelledAsTotal({ cells, isLast }: DrawnRow): boolean {
  if (!isLast && !cells.some((cell) => /^[-—/]*$/.test(cell))) return false;
  const label = cells.find((cell) => /\p{L}/u.test(cell)) ?? "";
  return label.length < MAX_TOTAL_LABEL && TOTAL.test(squash(bareLabel(label)));
}

/** The text of a fixed column's cell that is level with the row. */
function textBeside(row: Row, side: SideColumn, sideRows: Element[]): string {
  const { top } = boxOf(row.el);
  const twin = sideRows.find((other) => Math.abs(boxOf(other).top - top) < LEVEL_TOLERANCE);
  if (twin) return cellText(cellsIn(twin)[side.column] ?? twin);
  if (row.kind === "data")
    throw new Refusal("INCOMPLETE", `the fixed column ${quote(side.name)} has no cell beside a row`);
  return "";
}
