// Signs that a grid has columns which were not read.

import { ancestorsOf, isWholePage, selfAndAncestors } from "../dom/tree.ts";
import { boxOf, isVisible } from "../dom/visibility.ts";
import { LEVEL_TOLERANCE } from "../grids/levels.ts";
import type { Found } from "./candidates.ts";
import { ariaIndexOf, type Listing, type Sign } from "./listing.ts";
import { hasUndrawnRoom } from "./sweep.ts";

/** This many rows are compared with what stands beside them. */
const SAMPLED_ROWS = 3;

export function unreadColumns(table: Found): Sign[] {
  const detail = whyColumnsAreUnread(table);
  return detail ? [{ name: "columns", detail }] : [];
}

function whyColumnsAreUnread(table: Found): string | null {
  const listing = table.look();
  if (!listing.rows.length || listing.isList) return null;
  if ((table.wide ?? listing.columns).every(({ name }) => !name)) return "none of the grid's headings was read";
  if (listing.shape && hasCellsBeside(listing)) return "cells stand beside the rows that were read";
  if (table.wide) return null;
  if (hasUndrawnRoom(listing)) return "the grid has room for columns that it does not draw";

  // ARIA also counts columns that a person has hidden, so the count matters only where the last one was not seen.
  const count = ariaCount(listing, "aria-colcount");
  const last = Math.max(listing.columns.length, ...listing.columns.map((column) => Number(ariaIndexOf(column))));
  return !table.wasMoved && count > last
    ? `the grid announces ${count} columns, and draws ${listing.columns.length}`
    : null;
}

export function ariaCount({ root }: Listing, attribute: string): number {
  const holder = selfAndAncestors(root, 6).find((el) => el.hasAttribute(attribute));
  return Number(holder?.getAttribute(attribute));
}

/** A frozen column of plain boxes has nothing to tie it to its grid, except that it is level with each row. */
function hasCellsBeside({ box, rows }: Listing): boolean {
  const wrapper = ancestorsOf(box, 3).findLast((el) => !isWholePage(el)) ?? box;
  const own = new Set(rows.flat());
  const others = [...wrapper.querySelectorAll("div")].filter(
    (el) => el.textContent.trim() && !selfAndAncestors(el, 5).some((part) => own.has(part)),
  );
  return (
    rows.length >= SAMPLED_ROWS &&
    rows.slice(0, SAMPLED_ROWS).every(([row]) => others.some((el) => !el.contains(row) && isLevelWith(el, row)))
  );
}

function isLevelWith(el: Element, row: Element): boolean {
  const [a, b] = [boxOf(el), boxOf(row)];
  return Math.abs(a.top - b.top) < LEVEL_TOLERANCE && Math.abs(a.height - b.height) < LEVEL_TOLERANCE && isVisible(el);
}
