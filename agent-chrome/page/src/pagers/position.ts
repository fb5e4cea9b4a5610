// Where a pager's words say that the table stands, and how many rows it has.

import { parseCount } from "../text/numbers.ts";
import { PAGE_COUNT, PAGE_OF_PAGES, RANGE_OF_TOTAL, STATED_TOTAL, THREE_NUMBERS, TWO_NUMBERS } from "../words/words.ts";

export interface Position {
  page: number | null;
  pageCount: number | null;
  /** The first and the last of the rows that are shown, from 1. */
  range: [number, number] | null;
  total: number | null;
}

/** `texts` are those near the table, the nearest first. */
export function statedPosition(texts: string[]): Position {
  const pages = firstMatch(texts, PAGE_OF_PAGES);
  const [first, last, ofTotal] = (firstMatch(texts, RANGE_OF_TOTAL) ?? []).slice(1).map(parseCount);
  const isRange = typeof first === "number" && typeof last === "number" && first <= last + 1;
  const isOpenEnded = isRange && ofTotal === null;
  return {
    page: parseCount(pages?.[1]),
    pageCount: parseCount(pages?.[2] ?? firstMatch(texts, PAGE_COUNT)?.[1]),
    range: isRange ? [first, last] : null,
    total: (isRange ? ofTotal : null) ?? (isOpenEnded ? null : totalIn(texts)),
  };
}

export function totalIn(texts: string[]): number | null {
  return parseCount(firstMatch(texts, STATED_TOTAL)?.[1]);
}

/** What a text in an unknown language says by its numbers alone. It is believed only beside a pager. */
export function guessedPosition(text: string, drawn: number): Partial<Position> {
  THREE_NUMBERS.lastIndex = 0;
  for (let match; (match = THREE_NUMBERS.exec(text)); THREE_NUMBERS.lastIndex = match.index + match[1].length) {
    const [a, b, c] = [match[1], match[3], match[5]].map((digits) => parseCount(digits) ?? 0);
    const areWorded = match[2].trim() !== "" && match[4].trim() !== "";
    if (areWorded && b - a + 1 === drawn && b <= c) return { range: [a, b], total: c };
    if (areWorded && c - b + 1 === drawn && c <= a) return { range: [b, c], total: a };
  }
  const [first, second] = (TWO_NUMBERS.exec(text) ?? []).slice(1).map((digits) => parseCount(digits) ?? 0);
  if (!(first > 0 && first <= second)) return {};
  return first === drawn && first > 1 && second > 2 * drawn ? { total: second } : { page: first, pageCount: second };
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
