// The tables that a request could mean. The driver picks one, and asks about it by its number.

import { isWithin } from "../dom/tree.ts";
import { statedName } from "../naming/names.ts";
import { elementOf, idOf } from "../naming/refs.ts";
import { Refusal } from "../refusal.ts";
import { tidy } from "../text/strings.ts";
import { headersOf } from "./columns.ts";
import { allGrids, areNested } from "./discovery.ts";
import { bodyRows, type Grid } from "./grid.ts";

interface Candidate {
  id: number;
  name: string;
  headers: string[];
  rows: number;
  /** How much it looks like the page's main table. */
  score: number;
}

/** The table that the target itself names beats any other. */
const SCORE_OF_TARGET = 1e12;
/** With these, an empty table of many columns still counts for something. */
const BONUS_ROWS = 3;
const WEIGHT_WITHOUT_HEADINGS = 0.2;
const WEIGHT_OF_FORM = 0.01;

/** The tables last found, by the number of their element. */
const foundGrids = new Map<number, Grid>();

/** The tables in or around an element; with none, all. */
export function findTables(id: number | null): Candidate[] {
  const scope = id === null ? null : elementOf(id);
  const all = allGrids();
  foundGrids.clear();
  for (const grid of all) foundGrids.set(idOfGrid(grid), grid);
  const chosen = scope ? gridsAt(scope, all) : all;
  return chosen.map((grid) => toCandidate(grid, scope));
}

function idOfGrid(grid: Grid): number {
  return idOf(grid.root, "table", "");
}

function gridsAt(scope: Element, all: Grid[]): Grid[] {
  const inside = all.filter((grid) => isWithin(grid.root, scope) || isWithin(grid.body, scope));
  if (inside.length) return inside;
  const around = all.filter((grid) => isWithin(scope, grid.root) || isWithin(scope, grid.body));
  return around.slice(-1);
}

function toCandidate(grid: Grid, scope: Element | null): Candidate {
  const headers = headersOf(grid);
  const rows = bodyRows(grid);
  const isTarget = scope === grid.root || scope === grid.body;
  const size = (rows.length + BONUS_ROWS) * headers.length;
  return {
    id: idOfGrid(grid),
    name: statedName(grid.root) || tidy(grid.root.querySelector("caption")?.textContent),
    headers,
    rows: rows.length,
    score: isTarget ? SCORE_OF_TARGET : size * weightOf(grid, rows),
  };
}

function weightOf(grid: Grid, rows: Element[]): number {
  if (grid.head.length) return 1;
  const sample = rows.slice(0, 10);
  const withFields = sample.filter((row) =>
    row.querySelector("input:not([type=checkbox],[type=radio],[type=hidden]),select"),
  );
  return withFields.length > sample.length / 2 ? WEIGHT_OF_FORM : WEIGHT_WITHOUT_HEADINGS;
}

export function gridFor(id: number): Grid {
  const grid = foundGrids.get(id);
  if (!grid?.root.isConnected) throw new Refusal("STALE_REF", "the table was replaced while it was read");
  return grid;
}

/** The other tables found, to which a pager near this one might belong. */
export function rivalsOf(grid: Grid): Element[] {
  const others = [...foundGrids.values()].filter((other) => other.head.length && !areNested(other, grid));
  return others.map((other) => other.root);
}
