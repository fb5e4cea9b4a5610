// What comes before and after the driver types into a field.

import { pageState, type PageState } from "../dom/page-state.ts";
import { READ_ONLY } from "../dom/selectors.ts";
import { timeToActionTimers } from "../dom/timers.ts";
import { focusedElement, isWithin } from "../dom/tree.ts";
import { untilQuiet } from "../dom/waiting.ts";
import { mention, unchangedElement } from "../naming/describe.ts";
import { isShown } from "../naming/faces.ts";
import { elementOf } from "../naming/refs.ts";
import { CHECKED_ROLES, isEditable, roleOf, takesText } from "../naming/roles.ts";
import { isSecret, passwordFields } from "../naming/secrets.ts";
import { isDisabled } from "../naming/states.ts";
import { rawValue } from "../naming/values.ts";
import { takeNewAnswers } from "../reading/alerts.ts";
import { type Obstacle, Refusal } from "../refusal.ts";
import { keepsValue } from "../text/formatting.ts";
import { aim } from "./aim.ts";
import { announce, sendInputMethodKey } from "./events.ts";
import { noteFilled } from "./focus.ts";
import { guardTyping } from "./guard.ts";
import { addListeners } from "./listeners.ts";
import { leaveField } from "./ranges.ts";
import { type Held, readBack } from "./read-back.ts";

/** Inputs that take a whole value at once, each with an example. */
const PICKED_TYPES: Record<string, string> = {
  date: "2026-01-31",
  time: "13:45",
  "datetime-local": "2026-01-31T13:45",
  month: "2026-01",
  week: "2026-W05",
  color: "#ff8800",
  range: "a number between its ends",
};

const DISABLED_BY_FOCUS = "the page disables it when it gets the focus";
const disabledByFocus = new WeakSet<Element>();

interface Filled {
  /** What the field held before it was left, in case the page then moves on. */
  early: string | null;
  held: Held | null;
  page: PageState;
  alerts: string[];
  timers: number;
}

/** Makes the field ready for typing, or sets it if it cannot be typed into. `how` tells the driver which. */
export async function beginFill(
  id: number,
  text: string,
  secret: boolean,
): Promise<{ how: "set" | "type" | "insert" } | Obstacle> {
  const el = unchangedElement(id) as HTMLElement;
  if (!takesText(el) && !isEditable(el)) {
    throw new Refusal("NOT_ACTIONABLE", `${mention(el)} takes no text; use ${opThatUses(el)}`);
  }
  if (el.matches(READ_ONLY) && !isDisabled(el) && isShown(el)) {
    // Some login forms are read-only until they have the focus, to keep password managers out.
    el.focus();
    if (el.matches(READ_ONLY)) return { obstacle: "it is read-only" };
  }
  const aimed = await aim(id, true, false);
  if ("obstacle" in aimed) return disabledByFocus.has(el) && isDisabled(el) ? { obstacle: DISABLED_BY_FOCUS } : aimed;

  if (secret) passwordFields.add(el);
  addListeners();
  el.focus();
  if (el instanceof HTMLInputElement && Object.hasOwn(PICKED_TYPES, el.type)) {
    setWholeValue(el, text);
    return { how: "set" };
  }
  // A page may answer the focus by redrawing the field, or by moving its caret.
  await Promise.resolve();
  if (isDisabled(el)) {
    disabledByFocus.add(el);
    return { obstacle: DISABLED_BY_FOCUS };
  }
  if (!isWithin(el, focusedElement())) return { obstacle: "it does not take the focus" };
  if (takesText(el)) el.select();
  else getSelection()?.selectAllChildren(el);
  guardTyping(el);
  sendInputMethodKey(el, "keydown");
  // An editor may take a key before it has dealt with the text that came just before.
  return { how: takesText(el) ? "type" : "insert" };
}

function opThatUses(el: Element): string {
  const role = roleOf(el);
  if (el instanceof HTMLSelectElement || role === "combobox") return "select";
  if (CHECKED_ROLES.has(role)) return "check";
  return role === "file" ? "upload" : "click";
}

function setWholeValue(field: HTMLInputElement, text: string): void {
  // A value that the field does not take would empty it, so a copy tries it first.
  const trial = field.cloneNode() as HTMLInputElement;
  trial.value = text;
  if (!keepsValue(text, trial.value)) {
    const example = PICKED_TYPES[field.type];
    throw new Refusal(
      "VALUE_REJECTED",
      `${mention(field)} is a ${field.type} field, and takes a value such as ${example}; it was left as it was`,
    );
  }
  field.value = text;
  announce(field);
}

/** Ends the typing. With `commit`, it leaves the field as Tab would, so that the page's own checks run. */
export async function endFill(id: number, commit: boolean, typed: string): Promise<Filled> {
  guardTyping(null);
  const el = elementOf(id) as HTMLElement;
  sendInputMethodKey(el, "keyup");
  const early = !isSecret(el) && keepsValue(typed, rawValue(el)) ? rawValue(el) : null;
  if (commit && !offersSuggestions(el)) {
    await Promise.resolve();
    leaveField(el, typed);
    noteFilled(el);
  }
  await untilQuiet(200);
  const held = commit ? tryReadBack(id, typed) : null;
  return { early, held, page: pageState(), alerts: takeNewAnswers(), timers: timeToActionTimers() };
}

/** Leaving such a field would close its list of suggestions. */
function offersSuggestions(el: Element): boolean {
  if (el.matches("[list],[aria-autocomplete=list],[aria-autocomplete=both]")) return true;
  return el.matches("[autocomplete=off]") && /autocomplete|typeahead/i.test(el.className);
}

function tryReadBack(id: number, typed: string): Held | null {
  try {
    return readBack(id, typed);
  } catch {
    // A request may yet put it right, so the driver asks again once the page has settled.
    return null;
  }
}
