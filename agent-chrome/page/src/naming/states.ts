// Whether a control is disabled or ticked.

import { selfAndAncestors } from "../dom/tree.ts";
import { hasHandler } from "./roles.ts";

export function isDisabled(el: Element): boolean {
  return selfAndAncestors(el).some((part) => part.matches(":disabled:not(fieldset),[aria-disabled=true],[inert]"));
}

export function hasForbiddingCursor(el: Element): boolean {
  return getComputedStyle(el).cursor === "not-allowed";
}

/** Whether it is disabled, or only drawn so, as the controls of many pagers are. */
export function looksDisabled(el: Element): boolean {
  if (isMarkedDisabled(el) || isMarkedDisabled(el.parentElement)) return true;
  const isDeadLink = el.localName === "a" && !el.hasAttribute("href") && !hasHandler(el) && !el.closest("li");
  return isDeadLink || isDisabled(el) || hasForbiddingCursor(el) || el.querySelector(":disabled") !== null;
}

function isMarkedDisabled(el: Element | null): boolean {
  return el !== null && (/disabled/i.test(el.getAttribute("class") ?? "") || el.hasAttribute("disabled"));
}

/** Whether it is ticked; null when it does not say. */
export function checkedOf(el: Element): boolean | "mixed" | null {
  // A drawn switch keeps its state in ARIA, and leaves its input alone.
  const isDrawnSwitch = el.matches("[role=switch][aria-checked]");
  if (el instanceof HTMLInputElement && /checkbox|radio/.test(el.type) && !isDrawnSwitch) {
    const drawn = el.checkVisibility() ? null : el.closest("[role=switch],[role=checkbox],[role=radio]");
    if (drawn && drawn !== el && drawn.hasAttribute("aria-checked")) return checkedOf(drawn);
    return el.indeterminate ? "mixed" : el.checked;
  }
  const stated = el.getAttribute("aria-checked") ?? el.getAttribute("aria-pressed");
  if (stated === null || stated === "mixed") return stated;
  return stated === "true";
}
