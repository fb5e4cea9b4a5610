// Picks the best of a target's matches.

import { elementAt, inDocumentOrder, isWithin } from "../dom/tree.ts";
import { forgetSpots } from "../input/spots.ts";
import { describe, type Described } from "../naming/describe.ts";
import { isShown } from "../naming/faces.ts";
import { elementOf, rowWords } from "../naming/refs.ts";
import { isUsable, usableAround } from "../naming/roles.ts";
import { controlInStandIn, standInOf } from "../naming/stand-ins.ts";
import { Refusal } from "../refusal.ts";
import { Likeness } from "../text/likeness.ts";
import { quote } from "../text/strings.ts";
import { type Match, matchesOf, type Target } from "./matches.ts";
import { openModals } from "./modals.ts";
import { rowsWithCell, scopesIn } from "./rows.ts";

export interface Found {
  /** A lower rank is better; ranks compare across frames. */
  rank: number;
  shown: boolean;
  /** They hold the wording, but are not just that. */
  isPartial: boolean;
  count: number;
  /** `near` has the words of the element's row, to tell it from others of the same name. */
  elements: (Described & { near: string })[];
}

/**
 * What counts against a match. Each outweighs all that follow it, so a hidden exact match beats a visible
 * partial one: "Pay" is waited for, and "Pay later" is not clicked.
 */
const enum Penalty {
  NoMatch = 255,
  Partial = 32,
  Hidden = 16,
  BehindModal = 4,
  NotUsable = 2,
  Loose = 1,
}

/** How many equally good matches are described, after those that `nth` passes over. */
const MAX_LISTED = 10;
/** Comparing each match with every other is worth it only among few. */
const MAX_COMPARED = 50;

/** `within` is the element that the target's own `within` has led to. */
export function findTarget(target: Target, within: number | null = null): Found {
  forgetSpots();
  const byWording = !target.selector && target.nth === undefined;
  const scope = within === null ? null : elementOf(within);
  const ranks = rankMatches(target.row ? matchesInRow(target, target.row, scope) : matchesOf(target, scope), byWording);
  let rank: number = Penalty.NoMatch;
  for (const one of ranks.values()) rank = Math.min(rank, one);

  let best = [...ranks.keys()].filter((el) => ranks.get(el) === rank);
  if (target.text) best = inDocumentOrder(best);
  // A field and the group around it often carry one label.
  if (byWording && best.length < MAX_COMPARED) best = innermost(best);

  const listed = best.slice(0, (target.nth ?? 0) + MAX_LISTED);
  const elements = listed.map((el) => ({ ...describe(el), near: best.length > 1 ? rowWords(el).join(" ") : "" }));
  const isPartial = rank !== Penalty.NoMatch && Boolean(rank & Penalty.Partial);
  return { rank, shown: !(rank & Penalty.Hidden), isPartial, count: best.length, elements };
}

function matchesInRow(target: Target, text: string, scope: Element | null): Match[] {
  const rows = rowsWithCell(text, scope);
  const namesPart = target.selector ?? target.label ?? target.text ?? target.role;
  if (!namesPart)
    return rows
      .flatMap((row) => scopesIn(row, target.column).slice(0, target.column ? Infinity : 1))
      .map((el) => [el, Likeness.Exact]);
  if (rows.length > 1) {
    throw new Refusal(
      "AMBIGUOUS_TARGET",
      `${rows.length} rows have a cell ${quote(text)}; nothing was done, name the row by another cell, or add within`,
    );
  }
  const [row] = rows;
  const matches = row ? scopesIn(row, target.column).flatMap((part) => matchesOf(target, part)) : [];
  return matches.filter(([el]) => !row.covered.some((cell) => cell.contains(el)));
}

function rankMatches(matches: Match[], byWording: boolean): Map<Element, number> {
  const modal = openModals().at(-1);
  const ranks = new Map<Element, number>();
  for (const [match, like] of matches) {
    if (like === Likeness.None) continue;
    const el = drawnInsteadOf(match) ?? match;
    let rank = 0;
    if (like === Likeness.Part) rank += Penalty.Partial;
    if (!isShown(el)) rank += Penalty.Hidden;
    if (byWording && modal && !isWithin(el, modal)) rank += Penalty.BehindModal;
    if (byWording && !isUsable(el)) rank += Penalty.NotUsable;
    if (like === Likeness.Loose) rank += Penalty.Loose;
    ranks.set(el, Math.min(rank, ranks.get(el) ?? rank));
  }
  return ranks;
}

function innermost(elements: Element[]): Element[] {
  return elements.filter((el) => !elements.some((inner) => inner !== el && el.contains(inner)));
}

/** What a library draws in place of a select that it has hidden. */
function drawnInsteadOf(el: Element): Element | null {
  const standIn = el instanceof HTMLSelectElement ? standInOf(el) : null;
  return standIn && controlInStandIn(standIn, el);
}

/** What a click at a point would use. */
export function findAt(x: number, y: number): Described {
  const el = elementAt(x, y);
  if (!el)
    throw new Refusal("ELEMENT_NOT_FOUND", `nothing is at that point; the viewport is ${innerWidth} by ${innerHeight}`);
  return describe(el.matches("iframe,frame") ? el : usableAround(el));
}
