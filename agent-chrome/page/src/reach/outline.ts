// A frame's text as one list in reading order, with the place of some elements in it.
// Making the list asks nothing about style, so it is quick; only the pieces that are wanted are looked at closely.

import { READ_ONLY, UNDRAWN_TAGS } from "../dom/selectors.ts";
import { childrenOf } from "../dom/tree.ts";
import { isVisible, isVisibleText } from "../dom/visibility.ts";
import { takesText } from "../naming/roles.ts";
import { shownValue } from "../naming/values.ts";
import { tidy } from "../text/strings.ts";

/** A text node, or an element that shows a text of its own, as a picture does. */
export type Piece = Text | Element;

/** The pieces from `start` up to, and not including, `end`. */
export interface Span {
  start: number;
  end: number;
}

const SKIPPED_TAGS = new Set([...UNDRAWN_TAGS, "select", "iframe", "title", "desc"]);

export class Outline {
  readonly pieces: Piece[] = [];
  private readonly spans = new Map<Element, Span>();
  private readonly visibleTexts = new Map<Piece, string>();

  /** `placed` are the elements that `spanOf` can be asked about. */
  constructor(placed: Element[]) {
    for (const el of placed) this.spans.set(el, { start: 0, end: 0 });
    this.add(document.documentElement);
  }

  private add(el: Element): void {
    const start = this.pieces.length;
    const tag = el.localName;
    if (tag === "img" || tag === "input" || tag === "textarea") {
      if (tag === "img" || el.matches(`${READ_ONLY},:disabled`)) this.pieces.push(el);
    } else if (!SKIPPED_TAGS.has(tag)) {
      for (const node of childrenOf(el)) {
        if (node instanceof Element) this.add(node);
        else if (node instanceof Text && /\S/.test(node.data)) this.pieces.push(node);
      }
    }
    if (this.spans.has(el)) this.spans.set(el, { start, end: this.pieces.length });
  }

  spanOf(el: Element): Span {
    return this.spans.get(el) ?? { start: 0, end: 0 };
  }

  /** What the piece at a place says, whether it can be seen or not. */
  textAt(at: number): string {
    const piece = this.pieces[at];
    if (piece instanceof Text) return piece.data;
    if (piece instanceof HTMLImageElement) return piece.alt;
    return takesText(piece) ? shownValue(piece) : "";
  }

  /** What the piece at a place shows: "" if it is hidden. */
  visibleTextAt(at: number): string {
    const piece = this.pieces[at];
    let text = this.visibleTexts.get(piece);
    if (text === undefined) {
      const isSeen = piece instanceof Text ? isVisibleText(piece) : isVisible(piece);
      text = isSeen ? tidy(this.textAt(at)) : "";
      this.visibleTexts.set(piece, text);
    }
    return text;
  }
}

export function spanHolds(span: Span, at: number): boolean {
  return at >= span.start && at < span.end;
}

/** The places in a span, from `origin` outward in both directions. */
export function* nearestFirst(span: Span, origin: number): Generator<number> {
  let after = Math.min(Math.max(origin, span.start), span.end);
  let before = after - 1;
  while (before >= span.start || after < span.end) {
    if (after < span.end) yield after++;
    if (before >= span.start) yield before--;
  }
}
