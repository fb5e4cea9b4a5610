// Tells the records among the drawn rows from totals, notes and filler.

import { isPagerRow } from "../pagers/controls.ts";
import { tidy } from "../text/strings.ts";
import { LOADING, NO_DATA } from "../words/words.ts";
import { type DrawnRow, type Listing, missingHeading, namesOf } from "./listing.ts";
import { TotalFinder } from "./totals.ts";

export interface Row {
  drawn: DrawnRow;
  texts: string[];
  /** A row is "pending" while it only holds the place of one that is loading. */
  kind: "data" | "total" | "note" | "blank" | "pending";
}

export function* readRows(listing: Listing): Generator<Row> {
  const headers = namesOf(listing.columns);
  const totals = new TotalFinder();
  let left = listing.rows.length;
  for (const drawn of listing.read()) {
    left--;
    const texts = headers.map((_, at) => drawn.cells[at]?.text ?? "");
    if (listing.isList) {
      yield { drawn, texts, kind: "data" };
      continue;
    }
    const isAtEdge = left === 0 || left === listing.rows.length - 1;
    let kind = kindOf(drawn, texts, headers, listing.rows.length === 1);
    if (kind !== "blank" && isPager(drawn, headers.length, isAtEdge)) kind = "blank";
    const isWhole = missingHeading(drawn, headers) === undefined;
    if (kind === "data" && (drawn.isFoot || (isWhole && totals.isTotal(drawn, texts, left === 0)))) kind = "total";
    totals.note(drawn, texts, kind === "data");
    yield { drawn, texts, kind };
  }
}

function kindOf(drawn: DrawnRow, texts: string[], headers: string[], isOnly: boolean): Row["kind"] {
  const filled = texts.filter(Boolean);
  const cellCount = drawn.cells.filter(Boolean).length;
  const isOneCell =
    cellCount <= 1 && (drawn.cells.includes(null) || !drawn.mayBePartial) && (headers.length > 1 || isOnly);
  const spansTable = isOneCell && headers.length > 1;
  const saysLoading = filled.length > 0 && filled.every((text) => LOADING.test(text));
  const isPlaceholder = drawn.mayBePartial
    ? drawn.el.ariaBusy === "true" || saysLoading
    : saysLoading && filled.length > 1;
  if (isPlaceholder && !isOneCell) return "pending";
  if (!filled.length && (spansTable || !showsPictureOrField(drawn.el))) {
    return cellCount > 1 && drawn.el.clientHeight > 0 && !drawn.isFoot ? "pending" : "blank";
  }
  const saysNoData = filled.length === 1 && (isOnly || isOneCell) && NO_DATA.test(filled[0]);
  const repeatsHead = headers.length > 1 && headers.every((header, column) => header === tidy(texts[column]));
  if (saysNoData || repeatsHead || (isOneCell && saysLoading)) return "blank";
  if (drawn.isFoot) return "data";
  return spansTable ? "note" : "data";
}

function isPager(drawn: DrawnRow, width: number, isAtEdge: boolean): boolean {
  const cellCount = drawn.cells.filter(Boolean).length;
  const isUnlikeRecord = drawn.isFoot || (cellCount === 1 && width > 1) || (isAtEdge && cellCount < width);
  return isUnlikeRecord && isPagerRow(drawn.el);
}

function showsPictureOrField(row: Element): boolean {
  const shown = "img,input:not([type=checkbox],[type=radio],[type=hidden])";
  return row.clientHeight > 0 && !row.matches("[aria-hidden=true]") && row.querySelector(shown) !== null;
}
