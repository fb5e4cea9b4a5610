// A table as it is shown now. The driver compares two of these to tell whether a page has turned.

import { textOf } from "../dom/text.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { allGrids } from "../grids/discovery.ts";
import { isInSection, spanOf } from "../grids/spans.ts";
import { describe, type Described } from "../naming/describe.ts";
import { elementOf } from "../naming/refs.ts";
import { isPagerRow } from "../pagers/controls.ts";
import { type Paging, pagingOf } from "../pagers/paging.ts";
import { digestOf } from "../text/digest.ts";
import { tidy } from "../text/strings.ts";
import { NO_DATA } from "../words/words.ts";
import type { Batch } from "./batch.ts";
import { isBusy } from "./busy.ts";
import { foundAs, rivalsOf } from "./candidates.ts";
import { ariaCount, unreadColumns } from "./gaps.ts";
import { type Listing, type Query, textOfRow } from "./listing.ts";
import { readRows } from "./rows.ts";
import { type Branch, firstUntried, forgetTried, markTried } from "./trees.ts";
import { Walk } from "./walk.ts";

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
  /** How many rows ARIA says that there are under the headings. */
  announcedRows: number | null;
  /** Some row may be a folded branch. */
  mayBeFolded: boolean;
}

const SAMPLE_COUNT = 20;
const FOLDING = "[aria-expanded],[class*=tree i],[class*=expand i],[class*=toggle i],[class*=unfold i],[title*=展开]";

/** A number for each row that has been seen first in its table. */
const serials = new WeakMap<Element, number>();
let lastSerial = 0;
let walk: Walk | null = null;
/** The branch that was last unfolded, and how many rows were drawn before. */
let unfolding: { branch: Branch; rows: number } | null = null;

/** Also starts the walk through the rows anew. */
export function tableState(id: number): TableState {
  const table = foundAs(id);
  const listing = table.look();
  const data = listing.rows.filter((parts, at) => mayBeRecord(parts, at === 0 || at === listing.rows.length - 1));
  // The title of a group may state a count too, which is not the table's.
  const inner = listing.rows
    .slice(1, -1)
    .filter(([row]) => !isInSection(row, "tfoot") && !(isSpanningRow(row) && isPagerRow(row)));
  const title = listing.rows.slice(0, 1).filter(([row]) => listing.rows.length > 1 && !isPagerRow(row));
  const ownRows = new Set([
    ...listing.headRows.filter((row) => !isPagerHead(row)),
    ...[...data, ...inner, ...title].flat(),
  ]);
  const paging = pagingOf({ table: listing.box, rivals: rivalsOf(table), rows: ownRows, drawn: data.length });
  const texts = data.map(textOfRow);
  const notice = data.length ? "" : noticeIn(listing.rows.flat());
  walk = null;
  return {
    ...paging,
    signs: [...paging.signs, ...unreadColumns(table)],
    drawn: data.length,
    digest: digestOf(texts.join("\n")),
    samples: texts.slice(0, SAMPLE_COUNT).map(digestOf),
    saysEmpty: !data.length && saysNoData(listing, notice),
    notice,
    drawing: `${performance.timeOrigin} ${data.length ? serialOf(data[0][0]) : 0}`,
    busy: isBusy(listing),
    announcedRows: announcedRows(listing),
    mayBeFolded: listing.rows.some((parts) => parts.some((part) => part.querySelector(FOLDING))),
  };
}

export function nextRows(id: number, probe: boolean): Promise<Batch> {
  const table = foundAs(id);
  walk ??= new Walk(table.look, table.wide);
  return walk.next(probe);
}

/** The next control to click so that no row stays hidden. One that has hidden rows instead is given again. */
export function nextFolded(id: number, isFirst: boolean): Described | null {
  if (isFirst) forgetTried();
  const rows = [...readRows(foundAs(id).look())];
  const last = isFirst ? null : unfolding;
  unfolding = null;
  if (last?.branch.control?.isConnected && rows.length < last.rows) return describe(last.branch.control);

  const branch = firstUntried(rows);
  if (!branch?.control) return null;
  markTried(branch, rows);
  unfolding = { branch, rows: rows.length };
  return describe(branch.control);
}

/** The pager around a frame, for a table that has none in its own. `drawn` is how many rows that table shows. */
export function pagerAround(id: number, drawn: number, query: Query): Paging {
  const rivals = allGrids({ ...query, layout: null, shape: "" }, null).filter((grid) => grid.headRows.length);
  return pagingOf({ table: elementOf(id), rivals, rows: new Set(), drawn });
}

function mayBeRecord(parts: Element[], isAtEdge: boolean): boolean {
  const [row] = parts;
  if (isSpanningRow(row) || isInSection(row, "tfoot") || !textOfRow(parts)) return false;
  return !(isAtEdge && row.querySelector(":scope > [colspan]") && isPagerRow(row));
}

function isPagerHead(row: Element): boolean {
  return isSpanningRow(row) && isPagerRow(row);
}

function isSpanningRow(row: Element): boolean {
  return row.childElementCount === 1 && spanOf(row.children[0], "col") > 1;
}

function noticeIn(rows: Element[]): string {
  const notices = rows.filter((row) => isSpanningRow(row) && !isPagerRow(row));
  return tidy(notices.map((row) => textOf(row, 200)).join(" "));
}

function saysNoData({ box }: Listing, notice: string): boolean {
  if (notice) return NO_DATA.test(notice);
  return selfAndAncestors(box, 3).some((el) => NO_DATA.test(textOf(el, 500)));
}

/** ARIA's count includes the headings, though some libraries leave them out. */
function announcedRows(listing: Listing): number | null {
  const count = ariaCount(listing, "aria-rowcount");
  const headLevels = new Set(
    listing.headRows.map((row) => row.ariaRowIndex ?? Math.round(row.getBoundingClientRect().top)),
  );
  const firstIndex = Number(listing.rows[0]?.[0].ariaRowIndex);
  const above = firstIndex > 0 && firstIndex <= headLevels.size + 2 ? firstIndex - 1 : headLevels.size;
  return count > 0 ? Math.max(0, count - above) : null;
}

function serialOf(row: Element): number {
  const serial = serials.get(row) ?? ++lastSerial;
  serials.set(row, serial);
  return serial;
}
