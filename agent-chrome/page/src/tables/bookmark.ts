// Keeps the place in a list that redraws its rows as it is scrolled.

import { boxOf } from "../dom/visibility.ts";
import { type Listing, textOfRow } from "./listing.ts";
import type { Row } from "./rows.ts";

/** This many of the last rows are compared to find the place again. */
const TAIL_LENGTH = 30;
/** Which columns a wide grid draws may vary from one look to the next, but not for its first few. */
const KEY_CELLS_IF_WIDE = 3;

export class Bookmark {
  /** The element that last showed the last row read. */
  lastRow: Element | null = null;
  /** That row's distance from the top of the list. */
  offset = 0;
  private tail: string[] = [];
  /** The first two texts of the last row read. */
  private lastStart = "";
  private readonly isWide: boolean;

  constructor(isWide: boolean) {
    this.isWide = isWide;
  }

  /** Moves to the end of the rows that have just been read. */
  advance(rows: Row[], origin: number): void {
    const data = rows.filter(isData).slice(-TAIL_LENGTH);
    const last = data.at(-1);
    if (!last) return;
    this.tail = [...this.tail, ...data.map((row) => this.keyOf(row))].slice(-TAIL_LENGTH);
    this.lastRow = last.drawn.el;
    this.lastStart = last.texts.filter(Boolean).slice(0, 2).join("").replace(/\s+/g, "");
    this.offset = boxOf(last.drawn.el).top - origin;
  }

  /** Whether the last row read is still the last. A cell of it may have ticked since, but not the first two. */
  isAtEndOf({ rows }: Listing): boolean {
    const last = rows.at(-1);
    return last?.[0] === this.lastRow && textOfRow(last).startsWith(this.lastStart);
  }

  /** The rows that follow those already read; null if the last one read is not drawn. */
  rowsAfter(all: Row[], origin: number): Row[] | null {
    const data = all.filter(isData);
    const last = this.findLastRead(data, origin);
    // A list may take back the rows that it had drawn ahead. It has then not gone past them.
    if (!last) return data.length && data.slice(-3).every((row) => this.tail.includes(this.keyOf(row))) ? [] : null;
    this.lastRow = last.drawn.el;
    return all.slice(all.indexOf(last) + 1);
  }

  /** Among rows that read alike, the place decides. */
  private findLastRead(data: Row[], origin: number): Row | null {
    const keys = data.map((row) => this.keyOf(row));
    let nearest = null;
    let nearestDistance = Infinity;
    for (const [at, row] of data.entries()) {
      if (keys[at] !== this.tail.at(-1)) continue;
      const distance = Math.abs(boxOf(row.drawn.el).top - origin - this.offset);
      const isInPlace = origin !== 0 && distance < 2;
      if (distance >= nearestDistance || !(isInPlace || this.tailEndsAt(keys, at))) continue;
      nearest = row;
      nearestDistance = distance;
    }
    return nearest;
  }

  private tailEndsAt(keys: string[], at: number): boolean {
    const compared = Math.min(this.tail.length, at + 1);
    for (let back = 0; back < compared; back++) {
      if (keys[at - back] !== this.tail.at(-1 - back)) return false;
    }
    return true;
  }

  private keyOf({ texts, drawn }: Row): string {
    if (!this.isWide) return texts.filter(Boolean).join("\t");
    const cells = drawn.cells.flatMap((cell) => (cell?.text ? [cell] : []));
    cells.sort((a, b) => boxOf(a.el).left - boxOf(b.el).left);
    return cells
      .slice(0, KEY_CELLS_IF_WIDE)
      .map((cell) => cell.text)
      .join("\t");
  }
}

export function isData(row: Row): boolean {
  return row.kind === "data";
}
