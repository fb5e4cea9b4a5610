// Joins pieces into grids, by where they are drawn: headings over a body, and frozen columns beside both.

import { ancestorsOf, commonAncestor, follows, isWholePage, isWithin } from "../dom/tree.ts";
import { boxOf } from "../dom/visibility.ts";
import { textOfRow } from "../tables/listing.ts";
import { tidy } from "../text/strings.ts";
import { plainRowsUnder } from "./boxes.ts";
import { couldBeHeading } from "./headings.ts";
import type { Piece } from "./pieces.ts";

/** Headings with the rows under them. */
export interface Pane {
  top: Piece;
  /** Includes `top`, which may have no rows. */
  body: Piece[];
  foot: Piece[];
}

interface Edges {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

/** The parts of one table line up to within these many pixels. A scroll bar makes the widths differ. */
const LEFT_TOLERANCE = 20;
const WIDTH_TOLERANCE = 40;
const MAX_GAP = 30;
/** A frozen pane touches its grid, or lies over it, and is level with it, to within this many pixels. */
const SIDE_TOLERANCE = 4;
/** The pieces of one grid lie no deeper than this in the box around them. */
const MAX_DEPTH = 8;

/** Each grid's panes, the widest first. */
export function joinPieces(pieces: Piece[]): Pane[][] {
  const panes = stack(pieces).sort((a, b) => widthOf(b) - widthOf(a) || rowCountOf(b) - rowCountOf(a));
  const grids: Pane[][] = [];
  for (const pane of panes) {
    const grid = grids.find((others) => others.some((other) => standsBeside(pane, other)));
    if (grid) grid.push(pane);
    else grids.push([pane]);
  }
  return grids;
}

function stack(found: Piece[]): Pane[] {
  const pieces = found.map((piece, at) => asFoot(piece) ?? asHeadingsOf(piece, found[at + 1]) ?? piece);
  const panes = pieces.filter((piece) => piece.head.length).map(paneOf);
  const loose = [];
  for (const piece of pieces.filter((one) => !one.head.length && one.rows.length)) {
    const fitting = panes.filter((pane) => continues(pane, piece));
    const pane = fitting.sort((a, b) => misfit(a, piece) - misfit(b, piece)).at(0);
    if (!pane) loose.push(paneOf(piece));
    else if (isNamedFoot(piece) && rowCountOf(pane)) pane.foot.push(piece);
    else pane.body.push(piece);
  }
  const distinct = panes.filter((pane) => !panes.some((other) => isCopyOfHeadings(pane, other)));
  for (const pane of distinct) if (!rowCountOf(pane)) addPlainRows(pane);
  return [...distinct, ...loose.filter(({ top }) => !top.isOnlyLayout && top.rows.some((row) => textOfRow([row])))];
}

/** Totals that are drawn apart may be marked up as headings. */
function asFoot(piece: Piece): Piece | undefined {
  return piece.head.length && !piece.rows.length && isNamedFoot(piece)
    ? { ...piece, head: [], rows: piece.head }
    : undefined;
}

/** Old pages draw their headings as a table of their own, and mark them in no way. */
function asHeadingsOf(piece: Piece, below: Piece | undefined): Piece | undefined {
  const [row, ...others] = piece.rows;
  if (!row || others.length || piece.head.length || !below || below.head.length || below.rows.length < 2)
    return undefined;
  const cells = piece.cellsOf(row);
  const headings = { ...piece, head: [row], rows: [] };
  const fits = cells.length > 1 && below.rows.slice(0, 3).some((other) => below.cellsOf(other).length === cells.length);
  return fits && cells.every(couldBeHeading) && continues(paneOf(headings), below) ? headings : undefined;
}

function paneOf(top: Piece): Pane {
  return { top, body: [top], foot: [] };
}

function rowCountOf(pane: Pane): number {
  return pane.body.reduce((count, piece) => count + piece.rows.length, 0);
}

/** How many cells its widest row has. */
function widthOf({ top }: Pane): number {
  const rows = top.head.length ? top.head : top.rows.slice(0, 3);
  const counts = rows.map((row) => top.cellsOf(row).filter((cell) => cell.textContent.trim()).length);
  return Math.max(0, ...counts);
}

function addPlainRows(pane: Pane): void {
  const { box, head, cellsOf } = pane.top;
  const body = plainRowsUnder(box, head.flatMap(cellsOf));
  if (body) pane.body.push(body);
}

function isNamedFoot({ box }: Piece): boolean {
  const names = [box, ...ancestorsOf(box, 2)].map((el) => el.getAttribute("class")?.split(" ")[0]);
  return /foot|summary|total|ftable/i.test(names.join(" "));
}

/** The two boxes as they are seen: each cut by the boxes that scroll it. Null unless they are close in the document. */
function edgesOfPair(a: Element, b: Element): [Edges, Edges] | null {
  const wrapper = commonAncestor([a, b]);
  const depths = [a, b].map((el) => ancestorsOf(el).indexOf(wrapper));
  if (Math.max(...depths) >= MAX_DEPTH || isInCellOf(a, b) || isInCellOf(b, a)) return null;
  return [edgesOf(a, wrapper), edgesOf(b, wrapper)];
}

function isInCellOf(inner: Element, outer: Element): boolean {
  const cell = inner.parentElement?.closest("td,th,[role=cell],[role=gridcell]") ?? null;
  return isWithin(cell, outer);
}

function edgesOf(el: Element, wrapper: Element): Edges {
  let { left, right, top, bottom } = boxOf(el);
  for (const box of el === wrapper ? [] : ancestorsOf(el)) {
    if (box === wrapper || isWholePage(box)) break;
    if (getComputedStyle(box).overflow === "visible") continue;
    const cut = box.getBoundingClientRect();
    const isScrolled = box.scrollHeight > box.clientHeight + 1;
    left = box.scrollWidth > box.clientWidth + 1 ? cut.left : Math.max(left, cut.left);
    right = Math.min(right, cut.right);
    top = isScrolled ? cut.top : Math.max(top, cut.top);
    bottom = cut.bottom;
  }
  return { left, right, top, bottom };
}

/** Whether `piece` goes on where the pane ends. */
function continues(pane: Pane, piece: Piece): boolean {
  const upper = pane.body[pane.body.length - 1];
  const takesRows = !pane.top.rows.length || isNamedFoot(piece);
  const pair = takesRows && !pane.foot.length && edgesOfPair(pane.top.box, piece.box);
  if (!pair) return false;
  const [head, body] = pair;
  if (Math.abs(head.left - body.left) > LEFT_TOLERANCE || body.top < head.top - MAX_GAP) return false;
  const gap = upper === pane.top ? body.top - head.bottom : boxOf(piece.box).top - boxOf(upper.box).bottom;
  const widest = Math.max(...piece.rows.slice(0, 3).map((row) => piece.cellsOf(row).length));
  const headings = Math.max(...pane.top.head.map((row) => pane.top.cellsOf(row).length));
  const isAsWide = Math.abs(head.right - body.right) < WIDTH_TOLERANCE;
  if (upper !== pane.top && !follows(piece.box, upper.box)) return false;
  if (upper !== pane.top && !isNamedFoot(piece) && gap < -MAX_GAP) return false;
  const isAdjacent = gap < MAX_GAP || isNamedFoot(piece);
  return isAdjacent ? isAsWide || widest === headings : isAsWide && widest === headings && gap < 4 * MAX_GAP;
}

/** Of several panes that a body could belong to, it takes the one that is closest in the document and in width. */
function misfit(pane: Pane, piece: Piece): number {
  const depth = ancestorsOf(piece.box).indexOf(commonAncestor([pane.top.box, piece.box]));
  return depth * 1e5 + Math.abs(boxOf(pane.top.box).width - boxOf(piece.box).width);
}

/** Headings that stay in view are often a copy, over a table that has its own. */
function isCopyOfHeadings(copy: Pane, pane: Pane): boolean {
  if (rowCountOf(copy) || !rowCountOf(pane) || !edgesOfPair(copy.top.box, pane.top.box)) return false;
  const [copied, own] = [copy, pane].map(({ top }) => tidy(top.head.map((row) => row.textContent).join("")));
  return copied === own;
}

function standsBeside(side: Pane, main: Pane): boolean {
  const pair = edgesOfPair(side.top.box, main.top.box);
  if (!pair) return false;
  const [a, b] = pair;
  const isLevel = Math.abs(a.top - b.top) < SIDE_TOLERANCE;
  const touches = a.left < b.right + SIDE_TOLERANCE && a.right > b.left - SIDE_TOLERANCE;
  if (!isLevel || !touches) return false;
  const [sideRow, mainRow] = [side, main].map((pane) => pane.body.flatMap((piece) => piece.rows.slice(0, 1)).at(0));
  const overlaps = Math.min(a.right, b.right) - Math.max(a.left, b.left) > LEFT_TOLERANCE;
  return overlaps || !sideRow || !mainRow || Math.abs(boxOf(sideRow).height - boxOf(mainRow).height) < SIDE_TOLERANCE;
}
