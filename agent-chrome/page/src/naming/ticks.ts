// Check boxes that are only drawn: nothing but their classes says what they are, and whether they are ticked.

import { classOf } from "../dom/presence.ts";
import { boxOf } from "../dom/visibility.ts";

const TICK_CLASS = /check|(^|[-_ ])chk|radio|switch(?!er)|toggle/i;
const TICKED = /(^|[-_ ])(checked|true|on|onswitch|active|selected|clicked)($|[-_ ])/i;
const UNTICKED = /(^|[-_ ])(unchecked|false|off)($|[-_ ])/i;
const PARTLY_TICKED = /indeterminate|undetermined|false_part/i;
const MAX_TICK_WIDTH = 80;

export function looksLikeTick(el: Element): boolean {
  return TICK_CLASS.test(classOf(el)) && boxOf(el).width <= MAX_TICK_WIDTH;
}

/** "unmarked" has no sign of either state, which is most often, but not always, unticked. */
export function drawnTickState(el: Element): boolean | "mixed" | "unmarked" | null {
  if (!TICK_CLASS.test(classOf(el))) return null;
  if (PARTLY_TICKED.test(classOf(el))) return "mixed";
  if (UNTICKED.test(classOf(el))) return false;
  if (TICKED.test(classOf(el))) return true;
  // A tree keeps the state on the item around the box.
  const item = el.parentElement;
  const stated = item?.getAttribute("aria-checked") ?? item?.getAttribute("aria-selected");
  if (stated) return stated === "true";
  return item && /checked|clicked/.test(classOf(item)) && !UNTICKED.test(classOf(item)) ? true : "unmarked";
}
