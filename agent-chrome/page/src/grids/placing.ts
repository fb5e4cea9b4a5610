// Finds the heading that each cell of a row stands under, where the two are not in one HTML table.

import { ariaIndexOf, type Column } from "../tables/listing.ts";
import type { Band } from "./bands.ts";

/** The columns that a cell covers, from the first. It has none if it stands under no heading. */
export type Placed = Column[];

interface Slot {
  column: Column;
  left: number;
  right: number;
  ariaIndex: string | null;
}

/** A cell's edges are within this many pixels of its heading's. */
const TOLERANCE = 5;

export class Placer {
  private readonly bands: Slot[][];
  private readonly byIndex: Map<string | null, Slot[]>;
  /** Only some of the columns are drawn, so that a cell's place in its row says nothing. */
  private readonly isWindow: boolean;

  constructor(bands: Band[], isWindow: boolean) {
    this.bands = bands.map((band) => band.map(slotOf));
    this.isWindow = isWindow;
    this.byIndex = Map.groupBy(this.bands.flat(), (slot) => slot.ariaIndex);
    this.byIndex.delete(null);
    // A frozen pane may count its columns anew.
    const clashes = [...this.byIndex.values()].some((slots) => new Set(slots.map((slot) => slot.column.name)).size > 1);
    if (clashes) this.byIndex.clear();
  }

  place(cells: Element[]): Placed[] {
    return (
      this.byAria(cells) ?? this.byEdges(cells) ?? this.byOrder(cells) ?? cells.map((cell) => this.byOverlap(cell))
    );
  }

  private byAria(cells: Element[]): Placed[] | null {
    const fits = cells.every((cell) => this.byIndex.has(cell.ariaColIndex) && Number(cell.ariaColSpan ?? 1) === 1);
    if (!fits || cells.length < 2) return null;
    return cells.map(
      (cell) =>
        this.byIndex
          .get(cell.ariaColIndex)
          ?.slice(0, 1)
          .map((slot) => slot.column) ?? [],
    );
  }

  /** Every cell has the edges of a heading of one band, in the band's order as far as that decides. */
  private byEdges(cells: Element[]): Placed[] | null {
    const boxes = cells.map((cell) => cell.getBoundingClientRect());
    const nearestFirst = this.bands.toSorted(
      (a, b) => Math.abs(a.length - cells.length) - Math.abs(b.length - cells.length),
    );
    for (const band of nearestFirst) {
      let last = -1;
      const placed = [];
      for (const [at, box] of boxes.entries()) {
        const fitting = band.filter((slot) => hasEdges(box, slot));
        const isLast = at === boxes.length - 1 && getComputedStyle(cells[at]).position === "sticky";
        const slot = isLast ? fitting.at(-1) : (fitting.find((one) => band.indexOf(one) > last) ?? fitting.at(0));
        if (!slot && cells[at].textContent.trim()) break;
        if (slot) last = band.indexOf(slot);
        placed.push(slot ? [slot.column] : []);
      }
      if (placed.length === cells.length && last >= 0) return placed;
    }
    return null;
  }

  /** Headings that are drawn apart from their rows often have other widths. */
  private byOrder(cells: Element[]): Placed[] | null {
    const fitting = this.bands.filter(
      (band) => band.length === cells.length || withoutFiller(band).length === cells.length,
    );
    if (this.isWindow || fitting.length !== 1 || (this.bands.length > 1 && cells.length < 2)) return null;
    return cells.map((_, at) => [fitting[0][at].column]);
  }

  private byOverlap(cell: Element): Placed {
    const box = cell.getBoundingClientRect();
    const slots = this.bands.flat();
    const exact = slots.find((slot) => hasEdges(box, slot));
    if (exact) return [exact.column];
    const covered = slots.filter((slot) => overlapOf(box, slot) > (slot.right - slot.left) / 2);
    const around = slots.filter((slot) => overlapOf(box, slot) > box.width / 2).slice(0, 1);
    return (covered.length ? covered : around).map((slot) => slot.column);
  }
}

function slotOf(column: Column): Slot {
  const { left = 0, right = 0 } = column.heading?.getBoundingClientRect() ?? {};
  return { column, left, right, ariaIndex: ariaIndexOf(column) };
}

function hasEdges(box: DOMRect, slot: Slot): boolean {
  return Math.abs(box.left - slot.left) <= TOLERANCE && Math.abs(box.right - slot.right) <= TOLERANCE;
}

function overlapOf(box: DOMRect, slot: Slot): number {
  return Math.min(box.right, slot.right) - Math.max(box.left, slot.left);
}

/** The last heading may only fill the room above a scroll bar. */
function withoutFiller(band: Slot[]): Slot[] {
  return band.at(-1)?.column.name ? band : band.slice(0, -1);
}
