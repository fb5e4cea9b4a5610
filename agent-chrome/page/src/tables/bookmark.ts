// Keeps the place in a list that redraws its rows as it is scrolled.

import { boxOf } from "../dom/visibility.ts";
import type { Grid } from "./grid.ts";
import { readRows, type Row } from "./rows.ts";

/** This many of the last rows are compared to find the place again. */
const TAIL_LENGTH = 30;

export class Bookmark {
  /** The element that last showed the last row read. */
  lastRow: Element | null = null;
  /** That row's distance from the top of the list. */
  offset = 0;
  private tail: string[] = [];

  /** Moves to the end of the rows that have just been read. */
  advance(rows: Row[], origin: number): void {
    const data = rows.filter(isData).slice(-TAIL_LENGTH);
    const last = data.at(-1);
    if (!last) return;
    this.tail = [...this.tail, ...data.map(rowKey)].slice(-TAIL_LENGTH);
    this.lastRow = last.el;
    this.offset = boxOf(last.el).top - origin;
  }

  /** The rows that follow those already read; null if the last one read is not drawn. */
  rowsAfter(grid: Grid, origin: number): Row[] | null {
    const all = [...readRows(grid)];
    const last = this.findLastRead(all.filter(isData), origin);
    if (!last) return null;
    this.lastRow = last.el;
    const fresh = all.slice(all.indexOf(last) + 1).filter((row) => row.kind !== "total");
    const placeholderAt = fresh.findIndex(isPlaceholder);
    return placeholderAt < 0 ? fresh : fresh.slice(0, placeholderAt);
  }

  /** Among rows that read alike, the place decides. */
  private findLastRead(data: Row[], origin: number): Row | null {
    const keys = data.map(rowKey);
    let nearest = null;
    let nearestDistance = Infinity;
    for (const [at, row] of data.entries()) {
      if (!this.tailEndsAt(keys, at)) continue;
      const distance = Math.abs(boxOf(row.el).top - origin - this.offset);
      if (distance >= nearestDistance) continue;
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
}

export function isData(row: Row): boolean {
  return row.kind === "data";
}

function rowKey(row: Row): string {
  return row.cells.join("\t");
}

/** A row with no text yet: what follows it must wait. */
function isPlaceholder({ kind, el }: Row): boolean {
  return kind === "blank" && el.childElementCount > 1 && el.clientHeight > 0;
}
