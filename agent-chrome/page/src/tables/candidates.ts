// The tables or lists that a request could mean. The driver picks one, and asks about it by its number.

import { changeCount } from "../dom/changes.ts";
import { isWithin } from "../dom/tree.ts";
import { allGrids } from "../grids/discovery.ts";
import { Grid } from "../grids/grid.ts";
import { lengthOf } from "../lists/blocks.ts";
import { allLists } from "../lists/discovery.ts";
import { statedName } from "../naming/names.ts";
import { elementOf, idOf } from "../naming/refs.ts";
import { Refusal } from "../refusal.ts";
import { tidy } from "../text/strings.ts";
import { isAside } from "./aside.ts";
import { type Listing, namesOf, type Query } from "./listing.ts";
import { allColumns, drawsColumnsInView, type WideColumn } from "./sweep.ts";
import { forgetTried } from "./trees.ts";

interface Candidate {
  id: number;
  name: string;
  headers: string[];
  shape: string;
  rows: number;
  /** How much it looks like the page's main table. */
  score: number;
  isAside: boolean;
}

/** The table that the target itself names beats any other. */
const SCORE_OF_TARGET = 1e12;
/** With these, an empty table of many columns still counts for something. */
const BONUS_ROWS = 3;
const WEIGHT_WITHOUT_HEADINGS = 0.2;
const WEIGHT_OF_FORM = 0.01;
/** In the shape of a grid that draws only the columns in view. */
const WIDE = " wide";

/** A table that has been found, followed as the page redraws it. */
export class Found {
  /** All its columns, if it draws only those in view. */
  wide: WideColumn[] | null = null;
  /** It has been moved sideways, so no column is out of sight. */
  wasMoved = false;
  private listing: Listing;
  private seenAt = changeCount();
  private readonly query: Query;
  private readonly scope: Element | null;

  constructor(listing: Listing, query: Query, scope: Element | null) {
    this.listing = listing;
    this.query = { ...query, like: namesOf(listing.columns), shape: listing.shape };
    this.scope = scope;
  }

  /** The table as it is drawn now. */
  readonly look = (): Listing => {
    if (this.seenAt !== changeCount() || !this.listing.root.isConnected) {
      const all = allListings(this.query, this.scope);
      const same =
        all.find(({ root }) => root === this.listing.root) ?? all.find(({ box }) => box === this.listing.box);
      if (!same) throw new Refusal("STALE_REF", "the table was replaced while it was read");
      this.listing = same;
      this.seenAt = changeCount();
    }
    if (this.listing instanceof Grid) this.listing.isWindow = this.wide !== null;
    return this.listing;
  };

  lastSeen(): Listing {
    return this.listing;
  }

  /** Finds out whether it draws only the columns in view. `earlier` is the same table on the page before. */
  async measure(earlier: Found | undefined): Promise<void> {
    if (earlier?.wide) {
      this.wide = earlier.wide;
      return;
    }
    const drawsInView = await drawsColumnsInView(this.look);
    this.wasMoved = drawsInView !== null;
    if (drawsInView) this.wide = await allColumns(this.look);
  }
}

/** The tables last found, by the number of their element. */
let found = new Map<number, Found>();

function allListings(query: Query, scope: Element | null): Listing[] {
  return query.isList ? allLists(query, scope) : allGrids(query, scope);
}

/** The tables in or around an element; with none, all. */
export async function findTables(id: number | null, query: Query): Promise<Candidate[]> {
  const scope = id === null ? null : elementOf(id);
  const all = allListings(query, scope);
  const before = found;
  if (query.shape === null) forgetTried();
  found = new Map(all.map((listing) => [idOfListing(listing), new Found(listing, query, scope)]));

  const candidates = [];
  for (const listing of scope && !query.isList && !query.layout ? listingsAt(scope, all) : all) {
    const table = foundAs(idOfListing(listing));
    const isLaterPage = query.shape !== null;
    const mayBeWide = !query.isList && (!isLaterPage || query.shape?.endsWith(WIDE));
    if (mayBeWide) await table.measure(isLaterPage ? before.get(idOfListing(listing)) : undefined);
    candidates.push(toCandidate(listing, table, scope));
  }
  return candidates;
}

function idOfListing(listing: Listing): number {
  return idOf(listing.root, "table", "");
}

function listingsAt(scope: Element, all: Listing[]): Listing[] {
  const inside = all.filter(
    ({ root, rows }) =>
      isWithin(root, scope) ||
      (rows.length > 1 && [rows[0], rows[1]].every((parts) => parts.some((part) => isWithin(part, scope)))),
  );
  if (inside.length) return inside;
  const around = all.filter(({ box }) => isWithin(scope, box));
  return around.filter(({ box }) => !around.some((inner) => inner.box !== box && isWithin(inner.box, box)));
}

function toCandidate(listing: Listing, table: Found, scope: Element | null): Candidate {
  const { root, rows, shape } = listing;
  const headers = (table.wide ?? listing.columns).map(({ name }) => name);
  const isTarget = scope !== null && (scope === root || scope === rows[0]?.[0].closest("table"));
  const size = listing.isList ? lengthOf(rows.flat()) : (rows.length + BONUS_ROWS) * headers.length;
  return {
    id: idOfListing(listing),
    name: statedName(root) || tidy(root.querySelector("caption")?.textContent),
    headers,
    shape: table.wide ? shape + WIDE : shape,
    rows: rows.length,
    score: isTarget ? SCORE_OF_TARGET : size * weightOf(listing),
    isAside: !scope && isAside(listing.box),
  };
}

function weightOf({ isList, headRows, rows, columns }: Listing): number {
  if (isList) return columns.length > 1 ? 1 : WEIGHT_WITHOUT_HEADINGS;
  if (headRows.length) return 1;
  const sample = rows.slice(0, 10);
  const withFields = sample.filter(([row]) =>
    row.querySelector("input:not([type=checkbox],[type=radio],[type=hidden]),select"),
  );
  return withFields.length > sample.length / 2 ? WEIGHT_OF_FORM : WEIGHT_WITHOUT_HEADINGS;
}

export function foundAs(id: number): Found {
  const table = found.get(id);
  if (!table) throw new Refusal("STALE_REF", "the table was replaced while it was read");
  return table;
}

/** The other tables found, to which a pager near this one might belong. */
export function rivalsOf(table: Found): Listing[] {
  const { box } = table.look();
  const others = [...found.values()].filter((other) => other !== table).map((other) => other.lastSeen());
  return others.filter(
    (other) => other.headRows.length && !isWithin(other.box, box) && !isWithin(box, other.box) && !isAside(other.box),
  );
}
