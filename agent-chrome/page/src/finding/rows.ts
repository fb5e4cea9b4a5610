// The targets `row` and `column`: the one table row or card that has a cell with exactly some text.

import { ROWS } from "../dom/selectors.ts";
import { ancestorsOf, isWithin } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { allGrids } from "../grids/discovery.ts";
import { repeatsIn } from "../lists/blocks.ts";
import { inferredValues, type Values } from "../lists/fields.ts";
import { leavesOf } from "../lists/leaves.ts";
import { Refusal } from "../refusal.ts";
import { type Cell, type DrawnRow, namesOf, type Query } from "../tables/listing.ts";
import { quote, squash, tidy } from "../text/strings.ts";
import { holdersOf } from "./matches.ts";

export interface FoundRow {
  /** Frozen columns draw one row as several elements. */
  parts: Element[];
  /** The cells that lie under their frozen copies. */
  covered: Element[];
  headings: string[];
  /** The elements that draw the cell under a heading. */
  cellsUnder(heading: string): Element[];
}

const ANY_TABLE: Query = {
  isList: false,
  layout: null,
  fields: [],
  selector: null,
  adapters: true,
  like: [],
  shape: null,
};

export function rowsWithCell(text: string, scope: Element | null): FoundRow[] {
  const wanted = tidy(text);
  const inTables = tableRows(wanted).filter(({ parts }) => !scope || parts.some((part) => isWithin(part, scope)));
  const rows = inTables.length ? inTables : cards(wanted, scope);
  // A table in a row of another is the nearer.
  const holders = new Set(rows.flatMap(({ parts }) => ancestorsOf(parts[0])));
  return rows.filter(({ parts }) => !holders.has(parts[0]));
}

function tableRows(wanted: string): FoundRow[] {
  const rows = [];
  for (const grid of allGrids(ANY_TABLE, null)) {
    const headings = namesOf(grid.columns);
    let at = 0;
    for (const row of grid.read()) {
      const parts = grid.rows[at++];
      if (!row.cells.some((cell) => cell && tidy(cell.text) === wanted)) continue;
      const covered = row.cells.flatMap((cell) => cell?.copies?.filter((copy) => copy !== seenCopyOf(cell)) ?? []);
      rows.push({ parts, covered, headings, cellsUnder: (heading: string) => cellsOfRow(row, headings, heading) });
    }
  }
  return rows;
}

function cellsOfRow(row: DrawnRow, headings: string[], heading: string): Element[] {
  const cells = row.cells.filter((_, at) => headings[at] === tidy(heading));
  return cells.flatMap((cell) => (cell ? seenCopyOf(cell) : []));
}

/** The last copy that shows its content is on top. */
function seenCopyOf({ el, copies }: Cell): Element {
  return copies?.findLast((copy) => isVisible(copy.firstElementChild ?? copy)) ?? el;
}

function cards(wanted: string, scope: Element | null): FoundRow[] {
  const holders = holdersOf(squash(wanted), scope).filter(isVisible);
  if (!holders.length) return [];
  const repeats = repeatsIn(document.body);
  const rows = new Map<Element, FoundRow>();
  for (const holder of holders) {
    const blocks = repeats.find((repeat) => repeat.blocks.some((block) => block.contains(holder)))?.blocks;
    const block = blocks?.find((one) => one.contains(holder)) ?? loneBlockAround(holder);
    if (!block) continue;
    const values = inferredValues(blocks ?? [block], [])[blocks?.indexOf(block) ?? 0];
    const texts = [...values.values(), ...leavesOf(block), { text: holder.textContent }].map((cell) => tidy(cell.text));
    if (texts.includes(wanted)) rows.set(block, cardOf(block, values));
  }
  return [...rows.values()];
}

/** A list of one has nothing that repeats, so its markup must say what its block is. */
function loneBlockAround(el: Element): Element | undefined {
  return ancestorsOf(el).find(
    (box) => box.matches(`${ROWS},article`) || /(^|[-_])(card|item)$/.test(box.classList[0] ?? ""),
  );
}

function cardOf(block: Element, values: Values): FoundRow {
  function cellsUnder(heading: string): Element[] {
    const cell = values.get(tidy(heading));
    return cell ? [cell.el] : [];
  }
  return { parts: [block], covered: [], headings: [...values.keys()], cellsUnder };
}

/** The elements that a row, or its cell under `column`, is drawn with. */
export function scopesIn(row: FoundRow, column: string | undefined): Element[] {
  if (column === undefined) return row.parts;
  if (row.headings.includes(tidy(column))) return row.cellsUnder(column);
  const drawn = row.headings.filter(Boolean).map(quote).join(", ");
  throw new Refusal(
    "ELEMENT_NOT_FOUND",
    `that row has no column ${quote(column)}; those that are drawn are ${drawn.slice(0, 500)}`,
  );
}
