// The text that a person reads before approving the use of a control. If it changes, the approval is void.

import { type Motion, motionOf } from "../dom/motion.ts";
import { ancestorsOf, isWithin, parentOf, selfAndAncestors } from "../dom/tree.ts";
import { isUsable } from "../naming/roles.ts";
import { hasCurrencyBeside, looksLikeAmount } from "../text/numbers.ts";
import { formOrDialogOf } from "./forms.ts";
import { nearestFirst, Outline, type Piece, type Span, spanHolds } from "./outline.ts";
import { recordRowsAround, siblingRowsOf } from "./records.ts";

interface SeenText {
  text: string;
  motion: Motion;
}

export interface Context {
  /** The text that belongs to the control. */
  around: SeenText[];
  /** What looks like money elsewhere in the frame. */
  amounts: SeenText[];
  /** The control lies in one record of many. */
  inRow: boolean;
}

/** The control, in the text of its frame. */
interface Scene {
  control: Element;
  outline: Outline;
  /** The control's place in the outline. */
  origin: number;
}

const MAX_AROUND = 400;
const MAX_AMOUNTS = 500;
/** A form's heading, and often its amount, stand just before it. */
const TEXTS_BEFORE_FORM = 8;
/** Fewer letters and digits than this, such as "or" between two buttons, do not make a section. */
const MIN_SECTION_LETTERS = 6;

export function contextOf(control: Element): Context {
  const rows = recordRowsAround(control);
  const form = formOrDialogOf(control);
  const otherRows = new Map(rows.map((row) => [row, siblingRowsOf(row)]));
  const placed = [selfAndAncestors(control), form ?? [], ...otherRows.values()].flat();
  const outline = new Outline(placed);
  const scene = { control, outline, origin: outline.spanOf(control).start };

  const row = rows.find((candidate) => hasOtherText(scene, candidate, 1));
  const around = row ? visiblePlaces(scene, outline.spanOf(row), MAX_AROUND) : placesOutsideRows(scene, form);

  // Other records come and go, and their amounts say nothing of this one.
  const passedOver = new Set(around);
  for (const other of (row && otherRows.get(row)) ?? []) {
    const { start, end } = outline.spanOf(other);
    for (let at = start; at < end; at++) passedOver.add(at);
  }
  return {
    around: seenTexts(outline, around),
    amounts: seenTexts(outline, amountPlaces(scene, passedOver)),
    inRow: row !== undefined,
  };
}

/** The places of the text for a control that stands in no record's row. */
function placesOutsideRows(scene: Scene, form: Element | null): number[] {
  if (!form) return sectionPlaces(scene);
  const span = scene.outline.spanOf(form);
  const before = visiblePlaces(scene, { start: 0, end: span.start }, TEXTS_BEFORE_FORM, span.start);
  const inside = visiblePlaces(scene, span, MAX_AROUND);
  // A form may be only the wrapper of its button, or lie elsewhere than a button that names it.
  const isEnough = isWithin(scene.control, form) && hasOtherText(scene, form, MIN_SECTION_LETTERS);
  const section = isEnough ? [] : sectionPlaces(scene);
  return [...new Set([...before, ...inside, ...section])].slice(0, MAX_AROUND);
}

function sectionPlaces(scene: Scene): number[] {
  // A row that gets here only lays the page out, and what it is about stands in the rows around it.
  const boxes = ancestorsOf(scene.control).filter((box) => !box.matches("td,th,tr"));
  const section = boxes.find((box) => hasOtherText(scene, box, MIN_SECTION_LETTERS));
  return visiblePlaces(scene, scene.outline.spanOf(section ?? document.documentElement), MAX_AROUND);
}

/** The nearest `most` places in a span that show text, the nearest first. */
function visiblePlaces(scene: Scene, span: Span, most: number, origin: number = scene.origin): number[] {
  const places = [];
  for (const at of nearestFirst(span, origin)) {
    if (places.length === most) break;
    if (scene.outline.visibleTextAt(at)) places.push(at);
  }
  return places;
}

/** Whether a box shows at least so many letters and digits, besides the captions of controls. */
function hasOtherText(scene: Scene, box: Element, fewestLetters: number): boolean {
  const { control, outline } = scene;
  let letters = 0;
  for (const at of visiblePlaces(scene, outline.spanOf(box), MAX_AROUND)) {
    const isOwnCaption = box !== control && spanHolds(outline.spanOf(control), at);
    if (isOwnCaption || isCaption(outline.pieces[at], box)) continue;
    letters += outline.visibleTextAt(at).replace(/[^\p{L}\p{N}]/gu, "").length;
    if (letters >= fewestLetters) return true;
  }
  return false;
}

/** Whether the piece lies in a control, or in the label of one, that is inside `box`. */
function isCaption(piece: Piece, box: Element): boolean {
  for (let el = parentOf(piece); el && el !== box; el = parentOf(el)) {
    if (isUsable(el) || (el instanceof HTMLLabelElement && el.control)) return true;
  }
  return false;
}

function amountPlaces({ outline, origin }: Scene, passedOver: Set<number>): number[] {
  const places = [];
  for (const at of nearestFirst({ start: 0, end: outline.pieces.length }, origin)) {
    if (places.length === MAX_AMOUNTS) break;
    if (!passedOver.has(at) && isAmountAt(outline, at) && outline.visibleTextAt(at)) places.push(at);
  }
  return places;
}

/** A bare number is an amount too if its currency is drawn apart, as in `¥<b>120</b>`. */
function isAmountAt(outline: Outline, at: number): boolean {
  const text = outline.textAt(at);
  if (looksLikeAmount(text)) return true;
  if (!/^\s*-?[\d.,]+\s*$/.test(text)) return false;
  const before = at > 0 ? outline.textAt(at - 1) : "";
  const after = at + 1 < outline.pieces.length ? outline.textAt(at + 1) : "";
  return hasCurrencyBeside(before, after);
}

function seenTexts(outline: Outline, places: number[]): SeenText[] {
  const inReadingOrder = places.toSorted((a, b) => a - b);
  return inReadingOrder.map((at) => ({ text: outline.visibleTextAt(at), motion: motionOf(outline.pieces[at]) }));
}
