// Whether a table is still loading.

import { attributesOf, textOf } from "../dom/text.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { boxOf, isVisible } from "../dom/visibility.ts";
import { LOADING } from "../words/words.ts";
import type { Listing } from "./listing.ts";

const MAY_BE_SPINNER = "[aria-busy=true],[class*=loading i],[class*=spinning i],[id*=loading i],[id*=processing i]";
/** The word by itself, so that "uploading" and "downloading" do not count. */
const SPINNER_NAME = /(^|[^a-z])(loading|spinning|processing)|[a-z](Loading|Processing)/;
/** A list that loads as it is scrolled shows its spinner up to this many pixels below itself. */
const ROOM_BELOW = 60;
const MAX_ANIMATED_ROWS = 2000;

/** Whether the table, or something over it, says that it is loading. */
export function isBusy({ root, box, rows }: Listing): boolean {
  // The rest of the rows, or the pager, may be yet to come.
  if (document.readyState === "loading") return true;
  const wrappers = selfAndAncestors(root, 6).filter((el) => el !== document.documentElement);
  if (wrappers.some((el) => el.matches("[aria-busy=true]"))) return true;

  for (const el of document.querySelectorAll(MAY_BE_SPINNER)) {
    if (!el.contains(root) && isShownSpinner(el) && liesOver(boxOf(el), boxOf(box))) return true;
  }
  const drawn = new Set(rows.length < MAX_ANIMATED_ROWS ? rows.flat() : []);
  if (document.getAnimations().some((animation) => movesOrFades(animation, drawn))) return true;
  const last = rows.at(-1)?.[0];
  return last !== undefined && last.childElementCount <= 1 && LOADING.test(textOf(last, 40));
}

/** While rows slide or fade, those of two pages are drawn at once. */
function movesOrFades(animation: Animation, rows: Set<Element>): boolean {
  const target = animation.effect instanceof KeyframeEffect ? animation.effect.target : null;
  const isOfPlace =
    animation instanceof CSSTransition && /^(opacity|transform|top)$/.test(animation.transitionProperty);
  return isOfPlace && target !== null && rows.has(target);
}

function isShownSpinner(el: Element): boolean {
  const isNamed = SPINNER_NAME.test(attributesOf(el, ["class", "id"]).join(" ")) || el.ariaBusy === "true";
  // One in a cell is about that record alone.
  if (!isNamed || el.closest("td,[role=cell],[role=gridcell]") || !isVisible(el)) return false;
  // A button that reloads may have an icon of that name.
  if (el.closest("a,button") && !el.getAnimations({ subtree: true }).length) return false;
  const isFadingOut = /leave/.test(el.className);
  // A list may keep an empty box for its spinner.
  const isEmpty = boxOf(el).height < 2;
  return el.checkVisibility({ opacityProperty: true }) && !isFadingOut && !isEmpty;
}

function liesOver(box: DOMRect, table: DOMRect): boolean {
  return (
    box.left < table.right && box.right > table.left && box.top < table.bottom + ROOM_BELOW && box.bottom > table.top
  );
}
