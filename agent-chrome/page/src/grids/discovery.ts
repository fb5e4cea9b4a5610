// Finds the grids in sight. Each reader leaves alone what an earlier one has taken.

import { isWithin } from "../dom/tree.ts";
import type { Query } from "../tables/listing.ts";
import { plainGrids } from "./boxes.ts";
import { Grid } from "./grid.ts";
import { joinPieces } from "./joining.ts";
import { markedPieces, type Piece } from "./pieces.ts";
import { adaptedPieces, selectedPiece } from "./selected.ts";

/** The shape of a grid that only its geometry shows. */
const PLAIN = "boxes";

export function allGrids(query: Query, scope: Element | null): Grid[] {
  if (query.layout) {
    const piece = selectedPiece(query.layout, scope ?? document.documentElement);
    return piece.head.length || piece.rows.length ? [gridOfOne(piece, "")] : [];
  }
  const adapted = query.adapters ? adaptedPieces() : [];
  const marked = markedPieces().filter((piece) => !adapted.some(({ box }) => isWithin(piece.box, box)));
  const joined = joinPieces(marked).map((panes) => new Grid(panes, ""));
  const grids = [...adapted.map((piece) => gridOfOne(piece, "")), ...joined].filter((grid) => grid.columns.length);
  if (query.shape !== null && !query.shape.includes(PLAIN)) return grids;

  const plain = plainGrids().filter(({ head }) => !grids.some((grid) => isWithin(head[0], grid.box)));
  return [...grids, ...joinPieces(plain).map((panes) => new Grid(panes, PLAIN))];
}

function gridOfOne(piece: Piece, shape: string): Grid {
  return new Grid([{ top: piece, body: [piece], foot: [] }], shape);
}
