// The columns that a piece's headings name. A band is the headings that lie in one box, frozen or not.

import { boxOf, isVisible } from "../dom/visibility.ts";
import { headingText } from "../tables/cells.ts";
import type { Column } from "../tables/listing.ts";
import type { Piece } from "./pieces.ts";
import { layOut, type Places } from "./spans.ts";

export type Band = Column[];

const FILTERS = "input:not([type=checkbox]),select";

export function bandsOf({ head, cellsOf }: Piece): Band[] {
  if (!head.length) return [];
  if (head.every((row) => row instanceof HTMLTableRowElement)) return [bandBySpans([...layOut(head, cellsOf)])];
  const byBox = Map.groupBy(head, (row) => row.parentElement);
  const bands = [...byBox.values()].map((rows) => bandByGeometry(rows.flatMap(cellsOf)));
  return bands.filter((band) => band.length);
}

function bandBySpans(layers: Places[]): Band {
  const width = Math.max(...layers.map((places) => places.length));
  // A row that spans the whole table is its title.
  const naming = layers.length === 1 || width === 1 ? layers : layers.filter((places) => new Set(places).size > 1);
  const band = [];
  for (let column = 0; column < width; column++) {
    const cells = [...new Set(naming.flatMap((layer) => layer[column] ?? []))];
    band.push({ name: joinNames(cells), heading: cells.at(-1) ?? null });
  }
  return band;
}

/** A field under a heading is its filter, whatever words it has. */
function joinNames(cells: Element[]): string {
  const unfiltered = cells.filter((cell, at) => at === 0 || ![...cell.querySelectorAll(FILTERS)].some(isVisible));
  return unfiltered.map(headingText).filter(Boolean).join(" / ");
}

/** A column's heading is one with no other in it or under it. Those above it are its groups. */
function bandByGeometry(cells: Element[]): Band {
  const named = cells.filter(headingText);
  const naming = cells.filter(
    (cell) => named.includes(cell) || !cells.some((other) => isOver(other, cell) && named.includes(other)),
  );
  const leaves = naming.filter((cell) => !naming.some((other) => isOver(cell, other)));
  if (leaves.some((cell) => getComputedStyle(cell).position === "absolute")) leaves.sort(fromTheLeft);
  return leaves.map((heading) => {
    const groups = named.filter((group) => isOver(group, heading));
    return { name: joinNames([...groups, heading]), heading };
  });
}

/** A frozen heading lies over those that scroll under it, so its own box says nothing of its order. */
function fromTheLeft(a: Element, b: Element): number {
  return a.parentElement === b.parentElement ? boxOf(a).left - boxOf(b).left : 0;
}

function isOver(upper: Element, lower: Element): boolean {
  if (upper === lower) return false;
  if (upper.contains(lower)) return true;
  const [above, below] = [upper.getBoundingClientRect(), lower.getBoundingClientRect()];
  const middle = below.left + below.width / 2;
  const areInOneRow =
    upper.parentElement === lower.parentElement && above.left === below.left && above.width === below.width;
  return (
    !areInOneRow &&
    above.height > 0 &&
    above.top + above.height / 2 < below.top &&
    above.left < middle &&
    middle < above.right
  );
}
