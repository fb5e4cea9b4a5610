// What a table's pager says: the way on, the way back, and how many rows there are.

import { textOf } from "../dom/text.ts";
import { ancestorsOf, selfAndAncestors } from "../dom/tree.ts";
import { describe, type Described } from "../naming/describe.ts";
import { usableAround } from "../naming/roles.ts";
import { rowsIn } from "../tables/layout.ts";
import { parseCount } from "../text/numbers.ts";
import { tidy } from "../text/strings.ts";
import { PAGE_COUNT, PAGE_OF_PAGES, STATED_TOTAL } from "../words.ts";
import { type Pager, readPager } from "./controls.ts";
import { isPagerProven } from "./evidence.ts";
import { isPageList } from "./numbers.ts";
import { pagerParts, wordsIn } from "./parts.ts";

export interface Paging {
  hasPager: boolean;
  /** There is evidence that the controls turn this table's pages, and do nothing else. */
  pagerProven: boolean;
  statedTotal: number | null;
  page: number | null;
  pageCount: number | undefined;
  next: Described | null;
  back: Described | null;
}

/** How many boxes outward from a table its pager is looked for. */
const MAX_DISTANCE = 12;
/** A longer text is most of the page, and its numbers may be about anything. */
const MAX_TEXT_LENGTH = 1500;
/** A table with fewer rows than this is too small to have pages. */
const MIN_PAGED_ROWS = 5;

/**
 * `table` may also be the frame that holds one. `rivals` are the other tables near it, `rows` its own rows,
 * and `drawn` how many of those are data.
 */
export function pagingOf(table: Element, rivals: Element[], rows: Set<Element>, drawn: number): Paging {
  const areas = areasAround(table, rivals);
  const { pager, parts } = nearestPager(areas, rows);
  const texts = textsNear(table, pager, areas, rows);
  const pageList = parts.find(isPageList);

  const pageOfPages = firstMatch(texts, PAGE_OF_PAGES);
  const page = parseCount(pageOfPages?.[1]) ?? pager.page ?? (pageList ? pageList.selectedIndex + 1 : null);
  const pageCount = parseCount(pageOfPages?.[2] ?? firstMatch(texts, PAGE_COUNT)?.[1]) ?? pageList?.length;
  const statedTotal = parseCount(firstMatch(texts, STATED_TOTAL)?.[1] ?? djangoCount(pager));
  const isOnlyPage = pageCount === undefined ? statedTotal !== null && statedTotal <= drawn : pageCount === 1;
  return {
    hasPager: pager.found || page !== null,
    pagerProven: isPagerProven({ table, pager, parts, texts, hasPageList: pageList !== undefined, isOnlyPage, drawn }),
    statedTotal,
    page,
    pageCount,
    next: pager.next && describe(usableAround(pager.next)),
    back: pager.back && page !== 1 ? describe(usableAround(pager.back)) : null,
  };
}

/** The parts of the page that may hold a table's pager, from the nearest outward, as far as the next other table. */
function areasAround(table: Element, rivals: Element[]): Element[][] {
  const path = selfAndAncestors(table);
  const sharedAt = path.findIndex((box) => holdsAny(box, rivals));
  const boxes = path.slice(0, sharedAt < 0 ? MAX_DISTANCE : Math.min(sharedAt, MAX_DISTANCE));
  const areas = boxes.map((box) => [box]);
  if (sharedAt <= 0) return areas;

  const outermost = boxes[boxes.length - 1];
  areas.push(siblingsUpToRival(outermost, "nextElementSibling", rivals));
  // What stands between two tables is more likely the upper one's, unless that is too small to have pages.
  if (rivals.every((rival) => rowsIn(rival).length < MIN_PAGED_ROWS)) {
    areas.push(siblingsUpToRival(outermost, "previousElementSibling", rivals));
  }
  return areas;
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

/** The first pager in the areas, with its parts; if there is none, what the last area with any parts holds. */
function nearestPager(areas: Element[][], rows: Set<Element>): { pager: Pager; parts: Element[] } {
  let nearest = { pager: readPager([]), parts: [] as Element[] };
  for (const area of areas) {
    const parts = area.flatMap((box) => pagerParts(box, rows));
    if (parts.length) nearest = { pager: readPager(parts), parts };
    if (nearest.pager.found) break;
  }
  return nearest;
}

/** The words nearest to the pager count first. */
function textsNear(table: Element, pager: Pager, areas: Element[][], rows: Set<Element>): string[] {
  const wrappers = ancestorsOf(pager.anchor, 4).filter((box) => !box.contains(table));
  const texts = [];
  for (const area of [...wrappers.map((box) => [box]), ...areas]) {
    const text = tidy(area.map((box) => wordsIn(box, rows)).join(" "));
    if (text.length < MAX_TEXT_LENGTH) texts.push(text);
  }
  return texts;
}

function firstMatch(texts: string[], patterns: RegExp[]): RegExpExecArray | null {
  for (const text of texts) {
    for (const pattern of patterns) {
      const match = pattern.exec(text);
      if (match) return match;
    }
  }
  return null;
}

/** Django's pager ends with the count and the name of the things listed. */
function djangoCount(pager: Pager): string | undefined {
  const paginator = pager.anchor?.closest("[class*=paginator]");
  return paginator ? /(\d+) \p{L}[\p{L} ]*$/u.exec(textOf(paginator))?.[1] : undefined;
}
