// Grids of plain boxes, which only their geometry tells from any other layout: a row of headings, and rows aligned under it.

import { TABLES } from "../dom/selectors.ts";
import { ancestorsOf, follows, queryAll } from "../dom/tree.ts";
import { boxOf, isLaidOut, isVisible } from "../dom/visibility.ts";
import { couldBeHeading, startsWithStyledHeading } from "./headings.ts";
import type { Piece } from "./pieces.ts";

/** A cell begins within this many pixels of its heading. */
const TOLERANCE = 12;
const MAX_HEADING_LENGTH = 40;
/** The first row lies no further under the headings than this many pixels. */
const MAX_GAP = 80;
/** How many boxes outward from the headings the rows are looked for. */
const MAX_DISTANCE = 5;
const NO_GRID = `${TABLES},nav,[role=navigation],[role=menu],[role=tablist],svg,select`;

export function plainGrids(): Piece[] {
  const pieces: Piece[] = [];
  const taken = new Set<Element>();
  for (const el of queryAll("body :is(div,li,ul,dl,header):has(> * + *)")) {
    if (taken.has(el) || el.closest(NO_GRID)) continue;
    const piece = gridUnder(el, taken) ?? flatGrid(el);
    if (!piece) continue;
    pieces.push(piece);
    for (const row of piece.rows) taken.add(row);
  }
  return pieces;
}

function childrenDrawn(row: Element): Element[] {
  return [...row.children].filter(isLaidOut);
}

function areSideBySide(cells: Element[]): boolean {
  const boxes = cells.map((cell) => cell.getBoundingClientRect());
  return (
    boxes.length > 1 &&
    boxes.slice(1).every((box, at) => box.left >= boxes[at].right - 2 && box.top <= boxes[at].bottom)
  );
}

function areHeadings(cells: Element[]): boolean {
  const lengths = cells.map((cell) => cell.textContent.trim().length);
  const areShort = lengths.every((length) => length <= MAX_HEADING_LENGTH);
  const areMostlyNamed = lengths.filter(Boolean).length >= Math.max(2, cells.length - 2);
  return areShort && areMostlyNamed && areSideBySide(cells) && cells.every(couldBeHeading);
}

/** Adds the rows under `head` to `taken`, whether or not it heads them. Only the first of those may head the others then. */
function gridUnder(head: Element, taken: Set<Element>): Piece | null {
  if (head.textContent.trim().length > head.childElementCount * 2 * MAX_HEADING_LENGTH) return null;
  const headings = childrenDrawn(head);
  if (!areHeadings(headings) || !isVisible(head)) return null;
  const body = plainRowsUnder(head, headings);
  if (!body) return null;
  for (const row of body.rows.slice(1)) taken.add(row);
  const isNamed = /head/i.test(`${head.localName} ${head.className}`);
  const standsOverNumbers = childrenDrawn(body.rows[0]).some(
    (cell) => !couldBeHeading(cell) && !cell.querySelector("input,select"),
  );
  const isSetOff = isNamed || startsWithStyledHeading([head, ...body.rows], childrenDrawn);
  const isPlainlyGrid = headings.length > 2 && body.rows.length > 2 && standsOverNumbers;
  return isSetOff || isPlainlyGrid
    ? { ...body, box: ancestorsOf(head).find((box) => box.contains(body.box)) ?? head, head: [head] }
    : null;
}

/** The rows of plain boxes under some headings, which may also be those of an HTML table. */
export function plainRowsUnder(head: Element, headings: Element[]): Piece | null {
  const lefts = headings.map((cell) => cell.getBoundingClientRect().left);
  for (const wrapper of ancestorsOf(head, MAX_DISTANCE)) {
    const later = [...wrapper.querySelectorAll(":has(> * + *)")].filter(
      (el) => follows(el, head) && !head.contains(el),
    );
    const first = later.find((el) => !el.closest("table") && fitsUnder(el, lefts));
    if (!first) continue;
    const rows = later.filter((el) => el.localName === first.localName && fitsUnder(el, lefts));
    const box = ancestorsOf(first).find((el) => el.contains(rows[rows.length - 1])) ?? wrapper;
    const top = Math.min(...rows.slice(0, 100).map((row) => boxOf(row).top));
    if (top - boxOf(head).bottom > MAX_GAP) return null;
    return { box, head: [], rows: withTitles(rows), cellsOf: cellsOfPlainRow(new Set(rows)) };
  }
  return null;
}

/** Where only the columns in view are drawn, a row has fewer cells than there are headings. */
function fitsUnder(row: Element, lefts: number[]): boolean {
  const starts = childrenDrawn(row).map((cell) => cell.getBoundingClientRect().left);
  const aligned = new Set(starts.map((start) => lefts.findIndex((left) => Math.abs(left - start) <= TOLERANCE)));
  aligned.delete(-1);
  return aligned.size >= Math.max(2, starts.length * 0.7, Math.min(4, lefts.length - 1));
}

/** The rows with what stands between them, such as the titles of groups. */
function withTitles(rows: Element[]): Element[] {
  const parent = rows[0].parentElement;
  if (!parent || rows.some((row) => row.parentElement !== parent)) return rows;
  const all = childrenDrawn(parent);
  return all.slice(all.indexOf(rows[0]), all.indexOf(rows[rows.length - 1]) + 1);
}

function cellsOfPlainRow(aligned: Set<Element>): Piece["cellsOf"] {
  return (row) => (aligned.has(row) || areSideBySide(childrenDrawn(row)) ? childrenDrawn(row) : [row]);
}

/** A CSS grid whose children are the cells themselves. */
function flatGrid(box: Element): Piece | null {
  if (box.childElementCount < 4 || !getComputedStyle(box).display.endsWith("grid")) return null;
  const cells = childrenDrawn(box);
  const width = cells.findIndex((cell, at) => at > 0 && boxOf(cell).left <= boxOf(cells[at - 1]).left);
  const headings = cells.slice(0, Math.max(width, 0));
  if (!areHeadings(headings) || cells.length % width) return null;
  const lastOfRows = cells.filter((_, at) => at % width === width - 1);
  if (!startsWithStyledHeading(lastOfRows, (cell) => [cell])) return null;
  return { box, head: headings, rows: cells.slice(width), cellsOf: (cell) => [cell] };
}
