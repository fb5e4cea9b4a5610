// What a table's pager says: the way on, the way back, and how many rows there are.

import { textOf } from "../dom/text.ts";
import { ancestorsOf, isWithin, selfAndAncestors } from "../dom/tree.ts";
import { boxOf } from "../dom/visibility.ts";
import { describe, type Described } from "../naming/describe.ts";
import { elementOf } from "../naming/refs.ts";
import { usableAround } from "../naming/roles.ts";
import type { Listing, Sign } from "../tables/listing.ts";
import { parseCount } from "../text/numbers.ts";
import { tidy } from "../text/strings.ts";
import { type Pager, readPager, type Ways } from "./controls.ts";
import { doubtsAbout, doubtsAboutCut, doubtsAboutEnd, doubtsAboutStart } from "./doubts.ts";
import { isPagerProven, numbersBeside } from "./evidence.ts";
import { type Jump, jumpBy, pageFieldAmong, pageIn } from "./jumps.ts";
import { hasUsableRun, lastOfRun } from "./numbers.ts";
import { captionOf, isBelow, isNear, pagerParts, wordsIn } from "./parts.ts";
import { guessedPosition, type Position, statedPosition, totalIn } from "./position.ts";
import { waysByLinks, waysBySymmetry } from "./structure.ts";

export interface Paging {
  hasPager: boolean;
  /** There is evidence that the controls turn this table's pages, and do nothing else. */
  pagerProven: boolean;
  statedTotal: number | null;
  page: number | null;
  pageCount: number | null;
  /** The last of the numbers that count on from the page's own. */
  lastNumber: number | null;
  range: [number, number] | null;
  next: Described | null;
  back: Described | null;
  jump: Jump | null;
  signs: Sign[];
}

/** The table whose pager is sought. */
export interface Paged {
  /** It may also be the frame that holds one. */
  table: Element;
  /** The other tables near it. */
  rivals: Listing[];
  /** Its own rows, and how many of those are data. */
  rows: Set<Element>;
  drawn: number;
}

/** One reading of some parts as a pager. */
interface Reading {
  pager: Pager;
  parts: Element[];
  position: Position;
  field: HTMLSelectElement | HTMLInputElement | undefined;
  isProven: boolean;
  /** The words near it. */
  texts: string[];
}

/** How many boxes outward from a table its pager is looked for. */
const MAX_DISTANCE = 12;
/** A longer text is most of the page, and its numbers may be about anything. */
const MAX_TEXT_LENGTH = 1500;
const MAX_GUESSED_LENGTH = 120;
/** A table with fewer rows than this is too small to have pages. */
const MIN_PAGED_ROWS = 4;
const MAX_GAP_TO_TOTALS = 40;

export function pagingOf(paged: Paged): Paging {
  // A small table, such as one of totals, may stand between a table and its pager.
  const rivals = paged.rivals.filter(
    ({ rows, box }) => rows.length >= MIN_PAGED_ROWS || paged.drawn <= MIN_PAGED_ROWS || !standsUnder(box, paged.table),
  );
  const areas = areasAround(paged.table, rivals);
  for (const small of paged.rivals.filter((rival) => !rivals.includes(rival))) paged.rows.add(small.box);
  const { pager, parts, position, field, isProven, texts } = nearestPager(paged, areas);
  const hasPager = pager.found || field !== undefined || position.page !== null;
  const isOnlyPage = position.pageCount === 1 || position.total === paged.drawn;
  const mayBeUnknown = !pager.found && !field && !isOnlyPage;
  const doubts = mayBeUnknown
    ? doubtsAbout(paged.table, parts, paged.drawn)
    : [...doubtsAboutStart(pager), ...doubtsAboutEnd(pager, parts, position, paged.drawn)];
  // An empty table may say that it is at page 0.
  const isFirstPage = position.page === 0 || position.page === 1;
  return {
    hasPager,
    pagerProven: isProven,
    statedTotal: position.total,
    page: position.page,
    pageCount: position.pageCount,
    lastNumber: lastOfRun(numbersBeside(pager), position.page),
    range: position.range,
    next: pager.next && describe(usableAround(pager.next)),
    back: pager.back && !isFirstPage ? describe(usableAround(pager.back)) : null,
    jump: field ? jumpBy(field, parts) : null,
    signs: [...doubts, ...(hasPager ? [] : doubtsAboutCut(texts, paged.drawn))],
  };
}

/** The number of rows that an element states. A label such as "Record Count:" has it right after itself. */
export function countStatedBy(id: number): number | null {
  const el = elementOf(id);
  const own = textOf(el);
  if (/\d/.test(own)) return statedPosition([own]).total ?? totalIn([own]);
  const wrapper = ancestorsOf(el, 2).find((box) => /\d/.test(textOf(box)));
  const after = wrapper ? textOf(wrapper).split(own)[1] : "";
  return parseCount(/^[\s:：]*(\d{1,3}(?:[,.]\d{3})+|\d+)(?![.,]?\d)/.exec(after ?? "")?.[1]);
}

/** The first pager in the areas that is this table's. If there is none, it has the parts of them all. */
function nearestPager(paged: Paged, areas: Element[][]): Reading {
  const seen = new Set<Element>();
  const others = new Set<Element>();
  for (const area of areas) {
    const parts = area.flatMap((box) => pagerParts(box, paged.rows));
    if (parts.every((part) => seen.has(part))) continue;
    for (const part of parts) seen.add(part);
    for (;;) {
      const reading = read(
        paged,
        parts.filter((part) => !others.has(part)),
        areas,
      );
      const { anchor, found } = reading.pager;
      if (!found || !anchor) break;
      if (!belongsElsewhere(reading, anchor, paged.table)) return reading;
      others.add(anchor);
    }
  }
  return read(
    paged,
    [...seen].filter((part) => !others.has(part)),
    areas,
    true,
  );
}

/** Arrows also turn the months of a report, or the slides of a banner. */
function belongsElsewhere({ isProven }: Reading, anchor: Element, table: Element): boolean {
  if (isProven) return false;
  return (
    !isNear(anchor, table) || (!isBelow(anchor, table) && !/\p{L}/u.test(captionOf(anchor).replace(/\w+_\w+/, "")))
  );
}

/** With `mayGoBySymmetry`, controls count that no word, sign or number shows to be a pager's. */
function read(paged: Paged, parts: Element[], areas: Element[][], mayGoBySymmetry: boolean = false): Reading {
  const { table, drawn } = paged;
  const near = parts.filter((part) => isNear(part, table));
  let pager = readPager(parts, waysByLinks(near, drawn));
  const field = pageFieldAmong(pager.found ? parts : near, drawn);
  const texts = textsNear(pager.anchor ?? field ?? null, paged, areas);
  const stated = statedPosition(texts);

  // A pager of numbers has too many for one to be told from another.
  const mayGuess = stated.page === null && !stated.range && !(pager.page && hasUsableRun(pager.numbers));
  const guessed = withGuesses(stated, mayGuess ? guessNear(pager.anchor ?? field, near, paged) : {});
  if (!pager.found && mayGoBySymmetry) pager = readPager(parts, waysAt(guessed, near));
  const position = withControls(pager.found || field ? guessed : stated, pager, field);

  const { pageCount, total, range } = position;
  const isOnlyPage = pageCount === null ? total !== null && total <= drawn : pageCount === 1;
  const showsPosition = field !== undefined || (!isOnlyPage && range !== null);
  const isProven = isPagerProven({ table, pager, parts, texts, showsPosition, isOnlyPage, drawn });
  return { pager, parts, position, field, isProven, texts };
}

function withGuesses(stated: Position, guessed: Partial<Position>): Position {
  return {
    page: stated.page ?? guessed.page ?? null,
    pageCount: stated.pageCount ?? guessed.pageCount ?? null,
    range: stated.range ?? guessed.range ?? null,
    total: stated.total ?? guessed.total ?? null,
  };
}

/** The controls that are enabled just as a pager's would be at this position. */
function waysAt({ page, pageCount, range, total }: Position, near: Element[]): Ways | undefined {
  if (page) return waysBySymmetry(near, page === 1, page === pageCount);
  return range ? waysBySymmetry(near, range[0] <= 1, range[1] === total) : undefined;
}

/** Adds what the pager's numbers and its field show. */
function withControls(position: Position, pager: Pager, field: Reading["field"]): Position {
  const marked = position.range && !hasUsableRun(pager.numbers) ? null : pager.page;
  const shown = [marked, field && pageIn(field)].find((page) => page && fitsRange(page, position.range));
  const pageCount = field instanceof HTMLSelectElement ? field.length : null;
  return withGuesses(position, { page: shown, pageCount, total: djangoCount(pager) });
}

/** A lone number in a pager may also be the size of a page, or one end of the range. */
function fitsRange(page: number, range: Position["range"]): boolean {
  if (!range) return true;
  const [first, last] = range;
  return first <= 1 ? page === 1 : page > 1 && (page - 1) * (last - first + 1) < first;
}

/** With no control to start from, the words are sought around all that is just under the table. */
function guessNear(anchor: Element | undefined, near: Element[], { table, rows, drawn }: Paged): Partial<Position> {
  const starts = anchor ? [anchor] : near.filter((part) => isBelow(part, table));
  const boxes = new Set(starts.flatMap((start) => selfAndAncestors(start, 5)));
  for (const box of [...boxes].filter((one) => !isWithin(table, one))) {
    const text = tidy(wordsIn(box, rows));
    const guessed = text.length < MAX_GUESSED_LENGTH ? guessedPosition(text, drawn) : {};
    if (guessed.page ?? guessed.total) return guessed;
  }
  return {};
}

/** The parts of the page that may hold a table's pager, from the nearest outward, as far as the next other table. */
function areasAround(table: Element, others: Listing[]): Element[][] {
  const rivals = others.map(({ box }) => box);
  const path = selfAndAncestors(table);
  const sharedAt = path.findIndex((box) => holdsAny(box, rivals));
  const boxes = path.slice(0, sharedAt < 0 ? MAX_DISTANCE : Math.min(sharedAt, MAX_DISTANCE));
  const areas = boxes.map((box) => [box]);
  if (sharedAt <= 0) return areas;

  const outermost = boxes[boxes.length - 1];
  areas.push(siblingsUpToRival(outermost, "nextElementSibling", rivals));
  // What stands between two tables is more likely the upper one's, unless that is too small to have pages.
  if (others.every(({ rows }) => rows.length < MIN_PAGED_ROWS)) {
    areas.push(siblingsUpToRival(outermost, "previousElementSibling", rivals));
  }
  return areas;
}

/** Directly under it, with no title of its own in between. */
function standsUnder(small: Element, table: Element): boolean {
  const [lower, upper] = [boxOf(small), boxOf(table)];
  return lower.left < upper.right && lower.right > upper.left && Math.abs(lower.top - upper.bottom) < MAX_GAP_TO_TOTALS;
}

function holdsAny(box: Element, tables: Element[]): boolean {
  return tables.some((table) => box.contains(table));
}

function siblingsUpToRival(
  from: Element,
  side: "nextElementSibling" | "previousElementSibling",
  rivals: Element[],
): Element[] {
  const siblings = [];
  for (let el = from[side]; el && !holdsAny(el, rivals); el = el[side]) siblings.push(el);
  return siblings;
}

/** The words nearest to the pager count first. */
function textsNear(anchor: Element | null, { table, rows }: Paged, areas: Element[][]): string[] {
  const wrappers = ancestorsOf(anchor, 4).filter((box) => !box.contains(table));
  const texts = [];
  for (const area of [...wrappers.map((box) => [box]), ...areas]) {
    const text = tidy(area.map((box) => wordsIn(box, rows)).join(" "));
    if (text.length < MAX_TEXT_LENGTH) texts.push(text);
  }
  return texts;
}

/** Django's pager ends with the count and the name of the things listed. */
function djangoCount(pager: Pager): number | null {
  const paginator = pager.anchor?.closest("p.paginator,nav.paginator");
  return parseCount(paginator ? /(\d+) (?!Show)\p{L}[\p{L} ]*$/u.exec(textOf(paginator))?.[1] : undefined);
}
