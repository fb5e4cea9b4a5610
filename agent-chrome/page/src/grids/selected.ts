// Grids whose parts are named by selectors: a caller's `layout`, or an adapter's.

import { ADAPTERS } from "../adapters/all.ts";
import { commonAncestor, queryAll } from "../dom/tree.ts";
import { isLaidOut, isVisible } from "../dom/visibility.ts";
import { select } from "../finding/matches.ts";
import type { Layout } from "../tables/listing.ts";
import type { Piece } from "./pieces.ts";

export function adaptedPieces(): Piece[] {
  const pieces = [];
  for (const adapter of ADAPTERS) {
    for (const root of queryAll(adapter.root).filter(isVisible))
      pieces.push({ ...selectedPiece(adapter, root), box: root });
  }
  return pieces;
}

export function selectedPiece(layout: Layout, scope: Element): Piece {
  const headings = layout.headings ? select(layout.headings, scope).filter(isLaidOut) : [];
  const all = select(layout.rows ?? layout.cells ?? "tr", scope).filter(isLaidOut);
  const rows = all.filter((row) => !headings.some((heading) => row.contains(heading)));

  function cellsOf(row: Element): Element[] {
    if (!layout.rows || headings.includes(row)) return [row];
    const cells = layout.cells ? select(layout.cells, row) : [...row.children];
    return cells.filter(isLaidOut);
  }

  const ends = [headings.at(0), rows.at(0), rows.at(-1)].filter((el) => el !== undefined);
  const box = ends.length ? commonAncestor(ends.map((el) => el.parentElement ?? el)) : scope;
  return { box, head: headings, rows, cellsOf };
}
