// Rows as they go to the driver.

import { quote } from "../text/strings.ts";
import { linkIn } from "./cells.ts";
import { type DrawnRow, missingHeading, type Sign } from "./listing.ts";
import type { Row } from "./rows.ts";
import { type TotalKind, totalKindOf } from "./totals.ts";

export interface Batch {
  /** The names of these rows' columns. Those of a list may differ from batch to batch. */
  headers: string[];
  rows: string[][];
  /** For each row, where each cell links to; nothing for a row with no link. */
  links: string[][];
  totals: string[][];
  notes: string[];
  /** For each total and each note, how many of the rows come before it. */
  totalPlaces: [number, TotalKind][];
  notePlaces: number[];
  /** How many of the rows are children in a tree. */
  nested: number;
  /** Scrolling has brought them. */
  isScrolled?: boolean;
  signs: Sign[];
  /** After "scrolled", the driver lets the page's requests end before it asks again. */
  then: "more" | "scrolled" | "end";
}

export function toBatch(rows: Row[], headers: string[], then: Batch["then"]): Batch {
  const batch: Batch = {
    headers,
    rows: [],
    links: [],
    totals: [],
    notes: [],
    totalPlaces: [],
    notePlaces: [],
    nested: 0,
    signs: [],
    then,
  };
  for (const { kind, drawn } of rows) {
    const texts = headers.map((_, at) => drawn.cells[at]?.text ?? "");
    if (kind === "data") {
      batch.rows.push(texts);
      batch.links.push(linksIn(drawn, headers));
      if (!batch.signs.length) batch.signs.push(...gapsIn(drawn, headers));
    } else if (kind === "total") {
      batch.totals.push(texts);
      batch.totalPlaces.push([batch.rows.length, totalKindOf(texts)]);
    } else if (kind === "note") {
      batch.notes.push(texts.find(Boolean) ?? drawn.stray);
      batch.notePlaces.push(batch.rows.length);
    }
  }
  return batch;
}

function linksIn({ cells }: DrawnRow, headers: string[]): string[] {
  const links = headers.map((_, at) => (cells[at] ? linkIn(cells[at].el) : ""));
  return links.some(Boolean) ? links : [];
}

function gapsIn(row: DrawnRow, headers: string[]): Sign[] {
  const missing = missingHeading(row, headers);
  if (missing) return [{ name: "columns", detail: `a row has no cell drawn under ${quote(missing)}` }];
  return row.stray
    ? [{ name: "columns", detail: `the cell ${quote(row.stray.slice(0, 80))} stands under no heading` }]
    : [];
}
