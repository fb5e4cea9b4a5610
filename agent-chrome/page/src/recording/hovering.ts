// What the mouse has opened by resting on something: a menu, or the buttons of a row.

import { distanceBetween } from "../dom/presence.ts";
import { CONTROLS, ROWS } from "../dom/selectors.ts";
import { textOf } from "../dom/text.ts";
import { isWithin, queryAll, selfAndAncestors } from "../dom/tree.ts";
import { boxOf, isVisible } from "../dom/visibility.ts";
import { isUsable, usableAround } from "../naming/roles.ts";
import { possiblePopups } from "../widgets/popups.ts";
import type { Act } from "./acts.ts";
import { aimAt } from "./aims.ts";

const MAX_TRAIL = 12;
const MAX_GAP = 30;
const MAX_OPENER_HEIGHT = 100;
const MAX_DEPTH = 3;

/** What the mouse has been over, the latest first. */
const trail: Element[] = [];
const openers = new WeakMap<Element, Element>();
let shown: Set<Element> | null = null;
/** The controls of rows that were there, and were hidden. */
let hidden = new Set<Element>();
let pressed: Element | null = null;

export function noteOver(el: Element): void {
  trail.unshift(el);
  trail.splice(MAX_TRAIL);
}

export function notePress(el: Element): void {
  pressed = usableAround(el);
}

/** Looks for what has appeared since the last look, and for what has opened it. */
export function lookForOpened(): void {
  const now = new Set(possiblePopups());
  const fresh = [...now].filter((box) => shown && !shown.has(box));
  for (const box of fresh) {
    const opener = openerOf(box, fresh);
    if (opener) openers.set(box, opener);
    else openers.delete(box);
  }
  shown = now;
  for (const control of hidden) {
    const row = control.closest(ROWS);
    if (row?.matches(":hover") && !isWithin(pressed, row) && isVisible(control) && !openers.has(control))
      openers.set(control, row.querySelector("td:not(:empty),[role=gridcell]") ?? row);
  }
  hidden = new Set(queryAll(`:is(${ROWS}) :is(${CONTROLS})`).filter(isHiddenInItsRow));
}

/** An item of a closed menu is hidden too, but so is its row. */
function isHiddenInItsRow(control: Element): boolean {
  const row = control.parentElement?.closest(ROWS);
  return !isVisible(control) && Boolean(row && isVisible(row)) && !control.closest("ul ul");
}

function openerOf(box: Element, fresh: Element[]): Element | null {
  if (fresh.some((outer) => outer !== box && isWithin(box, outer))) return null;
  const outside = trail.filter((el) => el.isConnected && !isWithin(el, box)).map(usableAround);
  const isBeside = (el: Element): boolean =>
    boxOf(el).height < MAX_OPENER_HEIGHT && distanceBetween(boxOf(el), boxOf(box)) < MAX_GAP;
  const opener = outside.find((el) => isBeside(el) && (isUsable(el) || textOf(el, 1) !== ""));
  const isByPress =
    pressed &&
    opener &&
    (isWithin(pressed, opener) || isWithin(opener, pressed) || (isBeside(pressed) && !isInOpened(opener)));
  return opener && !isByPress ? opener : null;
}

function isInOpened(el: Element): boolean {
  return selfAndAncestors(el).some((box) => shown?.has(box) && getComputedStyle(box).position === "absolute");
}

/** The hovers that must come before `el` can be reached, in their order. */
export function hoversBefore(el: Element): Act[] {
  const hovers: Act[] = [];
  let inner: Element | undefined = el;
  while (hovers.length < MAX_DEPTH) {
    const box: Element | undefined = selfAndAncestors(inner).find((part) => openers.has(part));
    inner = box && openers.get(box);
    if (!inner?.isConnected) break;
    hovers.unshift({ op: "hover", aim: aimAt(inner) });
  }
  return hovers;
}
