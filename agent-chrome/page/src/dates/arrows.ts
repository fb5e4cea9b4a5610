// The arrows that turn a calendar's sheets. What each does is guessed from its looks, and then learnt from a click.

import { classOf, distanceBetween, middleOf, presentIn } from "../dom/presence.ts";
import { FIELDS } from "../dom/selectors.ts";
import { textOf } from "../dom/text.ts";
import { ancestorsOf, isWithin } from "../dom/tree.ts";
import { boxOf, hasOutline } from "../dom/visibility.ts";
import { hasHandler } from "../naming/roles.ts";
import { isDisabled } from "../naming/states.ts";
import { hintsOf } from "../widgets/widget.ts";
import { isCovered } from "./labels.ts";
import type { Sheet } from "./sheets.ts";

export interface Arrow {
  el: Element;
  /** The same for this arrow after the calendar is drawn anew. */
  key: string;
  /** The sheet that it stands over, and by how many months it is taken to turn that. */
  sheet: number;
  months: number;
}

const BACK = /prev|back|left|上|前|[<‹«←◀]/i;
const FORWARD = /next|forward|right|下|后|後|[>›»→▶]/i;
const BY_YEAR = /year|super|double|[-_]d-arrow|[-_]y\b|fast|年|[«»]|<<|>>/i;
const NO_ARROW = /close|clear|today|\bnow\b|current|clock|time(?!picker)|switch|title/i;
const MAX_ARROW_WIDTH = 70;

export function arrowsOver(sheets: Sheet[], popups: Element[]): Arrow[] {
  const parts = popups.flatMap((popup) => presentIn(popup, `:not(${FIELDS})`));
  const likely = parts.filter(
    (el) => sheets.some((sheet) => standsOver(el, sheet)) && looksLikeArrow(el) && !isCovered(el),
  );
  const outermost = likely.filter(
    (el) => !likely.some((outer) => outer !== el && isWithin(el, outer) && holdsOne(outer, likely)),
  );
  const arrows = outermost.filter(
    (el) => holdsOne(el, likely) && !NO_ARROW.test(hintsOf(el)) && !isDisabled(el) && !/disabled/i.test(classOf(el)),
  );
  return arrows.map((el) => guess(el, sheets));
}

function standsOver(el: Element, sheet: Sheet): boolean {
  const { x, y } = middleOf(boxOf(el));
  const title = (sheet.month ?? sheet.year)?.label.box;
  const isOnTitleLine = title ? Math.abs(y - middleOf(title).y) < 24 : y < sheet.box.top && y > sheet.box.top - 90;
  return isOnTitleLine && x > sheet.box.left - 60 && x < sheet.box.right + 60;
}

function looksLikeArrow(el: Element): boolean {
  if (boxOf(el).width > MAX_ARROW_WIDTH || el.querySelector(FIELDS) || isPartOfField(el)) return false;
  const text = el.matches("i") || el.querySelector("i") ? "" : textOf(el, 30);
  const isNamed = BACK.test(hintsOf(el)) || FORWARD.test(hintsOf(el));
  if (/\d/.test(text) || (/\p{L}/u.test(text) && !isNamed)) return false;
  return isNamed || el.matches("button,a,[role=button]") || hasHandler(el);
}

/** The arrow of a drop-down of years turns nothing. */
function isPartOfField(el: Element): boolean {
  return ancestorsOf(el, 2).some((box) => hasOutline(box) && boxOf(box).width < 130 && box.querySelector(FIELDS));
}

/** False for a box around two arrows. */
function holdsOne(box: Element, likely: Element[]): boolean {
  const inner = likely.filter((el) => el !== box && isWithin(el, box)).map((el) => middleOf(boxOf(el)));
  return inner.every(({ x, y }) => Math.hypot(x - inner[0].x, y - inner[0].y) < 9);
}

function guess(el: Element, sheets: Sheet[]): Arrow {
  const box = boxOf(el);
  const distances = sheets.map((sheet) => distanceBetween(box, sheet.box));
  const at = distances.indexOf(Math.min(...distances));
  const sheet = sheets[at];
  const hints = [hintsOf(el), el.textContent, ...[...el.querySelectorAll("*")].map(hintsOf)].join(" ");
  const isLeft = middleOf(box).x < middleOf((sheet.year ?? sheet.month)?.label.box ?? sheet.box).x;
  const goesBack = BACK.test(hints) === FORWARD.test(hints) ? isLeft : BACK.test(hints);
  const size = { day: BY_YEAR.test(hints) ? 12 : 1, month: 12, year: 120 }[sheet.unit];
  const twins = [...(el.parentElement?.children ?? [])].filter((other) => other.localName === el.localName);
  const key = [sheet.unit, at, goesBack, size, twins.indexOf(el), Math.round((box.left - sheet.box.left) / 60)].join();
  return { el, key, sheet: at, months: goesBack ? -size : size };
}
