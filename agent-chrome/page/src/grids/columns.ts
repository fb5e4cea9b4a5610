// Merges the bands of a grid into one list of columns. A frozen band adds columns, or is a copy of some.

import { boxOf } from "../dom/visibility.ts";
import type { Column } from "../tables/listing.ts";
import type { Band } from "./bands.ts";

export interface Columns {
  list: Column[];
  /** For each band's heading, its place in the list. A copy with no name has none. */
  placeOf: Map<Column, number>;
}

/** Headings whose left edges are nearer than this many pixels are drawn over each other. */
const TOLERANCE = 4;

export function mergeBands(bands: Band[]): Columns {
  const [main = [], ...sides] = bands.toSorted((a, b) => namedCount(b) - namedCount(a) || b.length - a.length);
  const originals = new Map<Column, Column>();
  const left: Column[] = [];
  const right: Column[] = [];
  for (const side of sides.toSorted((a, b) => leftOf(a[0]) - leftOf(b[0]))) {
    const isApart = leftOf(side[side.length - 1]) < leftOf(main[0]) - TOLERANCE;
    for (const [at, column] of side.entries()) {
      const original = isFullCopy(side, main)
        ? main[at]
        : originalOf(column, [...left, ...right, ...(isApart ? [] : main)]);
      if (original) {
        original.name ||= column.name;
        originals.set(column, original);
      } else if (isApart || (column.name && isOnLeft(side, main))) {
        left.push(column);
      } else if (column.name) {
        right.push(column);
      }
    }
  }
  const list = [...left, ...main, ...right];
  const placeOf = new Map(list.map((column, at) => [column, at]));
  for (const [copy, original] of originals) placeOf.set(copy, list.indexOf(original));
  return { list, placeOf };
}

function namedCount(band: Band): number {
  return band.filter((column) => column.name).length;
}

function leftOf({ heading }: Column): number {
  return heading ? boxOf(heading).left : 0;
}

function isOnLeft(side: Band, main: Band): boolean {
  const wrapper = main[0].heading?.parentElement;
  return leftOf(side[0]) <= leftOf(main[0]) + TOLERANCE || (Boolean(wrapper) && leftOf(side[0]) < innerWidth / 4);
}

/** Some libraries draw the whole table again for its frozen columns, and leave each column empty in all but one. */
function isFullCopy(side: Band, main: Band): boolean {
  const [fewer, more] = [side.length, main.length].sort((a, b) => a - b);
  const agree = side.every(({ name }, at) => !name || (at < main.length && [name, ""].includes(main[at].name)));
  return agree && fewer > 1 && more - fewer <= 1 && side.length <= main.length;
}

function originalOf(copy: Column, columns: Column[]): Column | undefined {
  const named = copy.name ? columns.find(({ name }) => name === copy.name) : undefined;
  return named ?? columns.find((column) => !column.name && Math.abs(leftOf(column) - leftOf(copy)) < TOLERANCE);
}
