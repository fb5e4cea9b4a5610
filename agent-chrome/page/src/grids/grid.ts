// One table as a person sees it, made of the panes that the page draws it with.

import { commonAncestor, selfAndAncestors } from "../dom/tree.ts";
import { cellText } from "../tables/cells.ts";
import type { Column, DrawnRow, Listing } from "../tables/listing.ts";
import { type Band, bandsOf } from "./bands.ts";
import { type Columns, mergeBands } from "./columns.ts";
import type { Pane } from "./joining.ts";
import { levelRows } from "./levels.ts";
import type { Piece } from "./pieces.ts";
import { type Placed, Placer } from "./placing.ts";
import { isInSection, layOut, type Places } from "./spans.ts";

/** This many rows are looked at to count the columns. */
const SAMPLED_ROWS = 20;
const FOOT_NAME = /(^|[-_ ])(foot(er)?|summary|calcs|floating-bottom|pinned-bottom|total)($|[-_ ])/i;

export class Grid implements Listing {
  readonly root: Element;
  readonly box: Element;
  readonly shape: string;
  readonly isList = false;
  readonly headRows: Element[];
  readonly rows: Element[][];
  readonly columns: Column[];
  /** Only some of its columns are drawn at a time. */
  isWindow = false;
  private readonly panes: Pane[];
  private readonly bands: Band[][];
  private readonly merged: Columns;
  private readonly footRows: Set<Element>;

  constructor(panes: Pane[], shape: string) {
    this.panes = panes;
    this.shape = shape;
    this.root = panes[0].top.box;
    this.box = commonAncestor(
      panes.flatMap((pane) => [pane.top, ...pane.body.slice(-1), ...pane.foot].map(({ box }) => box)),
    );
    this.headRows = panes.flatMap((pane) => pane.top.head);
    this.bands = panes.map(bandsOfPane);
    this.merged = mergeBands(this.bands.flat());
    this.columns = this.merged.list;
    this.footRows = new Set(panes.flatMap((pane) => rowsOf(pane.foot)));
    this.rows = [
      ...levelRows(panes.map((pane) => rowsOf(pane.body))),
      ...levelRows(panes.map((pane) => rowsOf(pane.foot))),
    ];
  }

  *read(): Generator<DrawnRow> {
    const placeCells = this.cellPlacer();
    const mayBePartial = this.isWindow || this.panes.length > 1 || !(this.rows[0]?.[0] instanceof HTMLTableRowElement);
    for (const parts of this.rows) {
      const row: DrawnRow = { el: parts[0], cells: [], isFoot: this.isFoot(parts[0]), mayBePartial, stray: "" };
      for (const part of parts) {
        for (const [cell, columns] of placeCells(part)) this.put(row, cell, columns);
      }
      yield row;
    }
  }

  /** What spans columns is counted once, in the first of them. Of a cell and its frozen copy, one may be empty. */
  private put(row: DrawnRow, el: Element, columns: Placed): void {
    const [first, ...spanned] = columns.flatMap((column) => this.merged.placeOf.get(column) ?? []);
    if (!columns.length) row.stray ||= cellText(el);
    if (first === undefined) return;
    const earlier = row.cells[first];
    const cell = earlier?.text ? earlier : { el, text: cellText(el) };
    if (earlier) cell.copies = [...(earlier.copies ?? [earlier.el]), el];
    row.cells[first] = cell;
    for (const at of spanned) row.cells[at] ??= null;
  }

  /** Gives a function from a row element to its cells, each with its columns. */
  private cellPlacer(): (part: Element) => [Element, Placed][] {
    const placers = new Map<Element, () => [Element, Placed][]>();
    for (const [at, pane] of this.panes.entries()) {
      const bands = this.bands[at];
      const placer = new Placer(bands, this.isWindow);
      for (const piece of [...pane.body, ...pane.foot]) {
        const layOutRow = lazyLayOut(piece);
        for (const row of piece.rows) {
          const goesByOrder =
            !this.isWindow && (!pane.top.head.length || (piece === pane.top && row instanceof HTMLTableRowElement));
          placers.set(row, () => placeRow(layOutRow(row), bands, goesByOrder ? null : placer));
        }
      }
    }
    return (part) => placers.get(part)?.() ?? [];
  }

  private isFoot(row: Element): boolean {
    if (this.footRows.has(row) || isInSection(row, "tfoot")) return true;
    if (row instanceof HTMLTableRowElement) return false;
    const wrappers = selfAndAncestors(row, 3).filter((box) => !box.contains(this.rows[0][0]));
    return wrappers.some((box) => FOOT_NAME.test(box.getAttribute("class") ?? ""));
  }
}

function rowsOf(pieces: Piece[]): Element[] {
  return pieces.flatMap((piece) => piece.rows);
}

/** A row's places depend on the spans above it, so the rows are laid out as far as they are asked for. */
function lazyLayOut({ rows, cellsOf }: Piece): (row: Element) => Places {
  const laidOut = new Map<Element, Places>();
  const remaining = layOut(rows, cellsOf);
  return (row) => {
    if (!(row instanceof HTMLTableRowElement)) return [...layOut([row], cellsOf)][0];
    while (!laidOut.has(row)) laidOut.set(rows[laidOut.size], remaining.next().value);
    return laidOut.get(row) ?? [];
  };
}

function placeRow(places: Places, bands: Band[], placer: Placer | null): [Element, Placed][] {
  const cells = [...new Set(places)].filter((cell) => cell !== undefined);
  const spansAll = cells.length === 1 && places.length > 1;
  if (spansAll && placer) return [[cells[0], bands.flat()]];
  const fillsBand = cells.length < places.length && bands.length === 1 && places.length === bands[0].length;
  if (placer && !fillsBand) return placer.place(cells).map((columns, at) => [cells[at], columns]);
  return cells.map((cell) => [cell, bands[0].slice(places.indexOf(cell), places.lastIndexOf(cell) + 1)]);
}

/** A table's rows may have more columns than its headings, or fewer. */
function bandsOfPane({ top, body }: Pane): Band[] {
  const bands = bandsOf(top);
  const piece = body.find(({ rows }) => rows.length) ?? top;
  if (bands.length > 1 || (bands.length && !(piece.rows[0] instanceof HTMLTableRowElement))) return bands;

  const [band = []] = bands;
  const sample = [...layOut(piece.rows.slice(0, SAMPLED_ROWS), piece.cellsOf)];
  const ordinary = band.length ? sample.filter((places) => new Set(places).size > 1) : sample;
  const width = Math.max(0, ...ordinary.map((places) => places.length));
  // The filler above a scroll bar is no column.
  while (width && band.length > width && !band[band.length - 1].name) band.pop();
  while (piece === top && band.length < width) band.push({ name: `Column ${band.length + 1}`, heading: null });
  return band.length ? [band] : [];
}
