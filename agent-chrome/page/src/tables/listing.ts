// What the readers of tables and of lists both give, and the rest of this folder works on.

import { textOf } from "../dom/text.ts";
import type { Target } from "../finding/matches.ts";

/** What the driver asks for. */
export interface Query {
  /** Repeated blocks, and not a table. */
  isList: boolean;
  layout: Layout | null;
  fields: Field[];
  /** The caller's selector, which may match every block of a list. */
  selector: string | null;
  adapters: boolean;
  /** On a later page: the first one's headings and `shape`. */
  like: string[];
  shape: string | null;
}

/** CSS selectors for a grid's parts. With no `rows`, each cell stands where it is drawn. */
export interface Layout {
  rows?: string | null;
  cells?: string | null;
  headings?: string | null;
}

/** A column of a list: a target inside each block. */
export interface Field {
  heading: string;
  target: Target;
  attribute: string | null;
}

/** A table or a list as it is drawn now. */
export interface Listing {
  /** The element that stands for it. */
  root: Element;
  /** The smallest element around all its parts. */
  box: Element;
  /** How it was found, so that it is found the same way on the next page. */
  shape: string;
  /** Every block of a list is a record. */
  isList: boolean;
  headRows: Element[];
  /** From top to bottom. Frozen columns draw one row as several elements. */
  rows: Element[][];
  columns: Column[];
  read(): Generator<DrawnRow>;
}

export interface Column {
  name: string;
  heading: Element | null;
}

export interface Cell {
  el: Element;
  text: string;
  /** Where frozen columns draw it again: all the elements that draw it, from the lowest. */
  copies?: Element[];
}

/** A row before it is judged. */
export interface DrawnRow {
  el: Element;
  /** By column. Null is a place that a cell to the left spans, and `undefined` one where nothing is drawn. */
  cells: (Cell | null | undefined)[];
  isFoot: boolean;
  /** The grid draws its cells one by one, so that one which is missing is yet to come. */
  mayBePartial: boolean;
  /** The text of a cell that stands under no heading. */
  stray: string;
}

/** Something that speaks against the rows being all there. */
export interface Sign {
  name: "pager" | "scroll" | "rows" | "columns" | "collapsed" | "start";
  detail: string;
}

export function namesOf(columns: Column[]): string[] {
  return columns.map((column) => column.name);
}

export function ariaIndexOf({ heading }: Column): string | null {
  return heading?.ariaColIndex ?? heading?.querySelector("[aria-colindex]")?.ariaColIndex ?? null;
}

/** The text of a row, to tell it from another. That of a web component is not among its own nodes. */
export function textOfRow(parts: Element[]): string {
  const texts = parts.map((part) => part.textContent.trim() || textOf(part));
  return texts.join("").replace(/\s+/g, "");
}

/** The heading under which a row has no cell, although its grid draws one under each. */
export function missingHeading(row: DrawnRow, headers: string[]): string | undefined {
  return row.mayBePartial ? headers.find((name, at) => name && row.cells[at] === undefined) : undefined;
}
