// A table as it is shown now. The driver compares two of these to tell whether a page has turned.

import { textOf } from "../dom/text.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { elementOf } from "../naming/refs.ts";
import { isPagerRow } from "../pagers/controls.ts";
import { type Paging, pagingOf } from "../pagers/paging.ts";
import { digestOf } from "../text/digest.ts";
import { tidy } from "../text/strings.ts";
import { NO_DATA } from "../words.ts";
import { isBusy } from "./busy.ts";
import { gridFor, rivalsOf } from "./candidates.ts";
import { allGrids } from "./discovery.ts";
import { bodyRows, type Grid } from "./grid.ts";
import { isInSection, spanOf } from "./layout.ts";
import { restartWalk } from "./walk.ts";

interface TableState extends Paging {
  drawn: number;
  digest: string;
  /** A digest for each of the first rows. */
  samples: string[];
  saysEmpty: boolean;
  /** What a table with no rows says in their place. */
  notice: string;
  /** Changes when the rows are drawn anew, even if they read the same. */
  drawing: string;
  busy: boolean;
}

const SAMPLE_COUNT = 20;

/** A number for each row that has been seen first in its table. */
const serials = new WeakMap<Element, number>();
let lastSerial = 0;

/** Also starts the walk through the rows anew. */
export function tableState(id: number): TableState {
  const grid = gridFor(id);
  const rows = bodyRows(grid);
  const data = rows.filter((row) => !isSpanningRow(row) && !isInSection(row, "tfoot") && row.textContent.trim());
  const paging = pagingOf(grid.root, rivalsOf(grid), new Set([...grid.head, ...data]), data.length);
  const texts = data.map((row) => row.textContent.replace(/\s+/g, ""));
  const notice = data.length ? "" : noticeIn(rows);
  restartWalk();
  return {
    ...paging,
    statedTotal: paging.statedTotal ?? ariaRowCount(grid, data[0]),
    drawn: data.length,
    digest: digestOf(texts.join("\n")),
    samples: texts.slice(0, SAMPLE_COUNT).map(digestOf),
    saysEmpty: !data.length && saysNoData(grid, notice),
    notice,
    drawing: `${performance.timeOrigin} ${data.length ? serialOf(data[0]) : 0}`,
    busy: isBusy(grid),
  };
}

/** The pager around a frame, for a table that has none in its own. `drawn` is how many rows that table shows. */
export function pagerAround(id: number, drawn?: number | null): Paging {
  const frame = elementOf(id);
  const rivals = allGrids().filter((grid) => grid.head.length);
  return pagingOf(
    frame,
    rivals.map((grid) => grid.root),
    new Set(),
    drawn ?? Infinity,
  );
}

function isSpanningRow(row: Element): boolean {
  return row.childElementCount === 1 && spanOf(row.children[0], "col") > 1;
}

function noticeIn(rows: Element[]): string {
  const notices = rows.filter((row) => isSpanningRow(row) && !isPagerRow(row));
  return tidy(notices.map((row) => textOf(row, 200)).join(" "));
}

function saysNoData(grid: Grid, notice: string): boolean {
  if (notice) return NO_DATA.test(notice);
  return selfAndAncestors(grid.body, 3).some((box) => NO_DATA.test(textOf(box, 500)));
}

/** ARIA's count includes the headings, so it is of use only while the first row of data is drawn. */
function ariaRowCount(grid: Grid, firstRow: Element | undefined): number | null {
  const count = Number(grid.root.getAttribute("aria-rowcount"));
  const firstIndex = Number(firstRow?.getAttribute("aria-rowindex"));
  const startsAtTop = firstIndex > 0 && firstIndex <= grid.head.length + 1;
  return count > 0 && startsAtTop ? count - firstIndex + 1 : null;
}

function serialOf(row: Element): number {
  const serial = serials.get(row) ?? ++lastSerial;
  serials.set(row, serial);
  return serial;
}
