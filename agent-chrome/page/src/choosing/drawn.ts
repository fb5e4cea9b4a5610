// Choosing in a drop-down that a library draws. The driver does the clicking.

import { byIdBeside } from "../dom/tree.ts";
import { untilQuiet } from "../dom/waiting.ts";
import { describe, type Described, mention } from "../naming/describe.ts";
import { elementOf } from "../naming/refs.ts";
import { roleOf, takesText } from "../naming/roles.ts";
import { hasForbiddingCursor, isDisabled } from "../naming/states.ts";
import { shownValue } from "../naming/values.ts";
import { type Obstacle, Refusal } from "../refusal.ts";
import { likeness, Likeness } from "../text/likeness.ts";
import { quote, squash, tidy } from "../text/strings.ts";
import { noSuchOption } from "./missing.ts";
import { drawnOptionText, isChosen, OPTIONS, optionsIn, seekOption } from "./options.ts";
import { isWatchingForPopup, popupOf, stopWatchingForPopup, watchForPopup } from "./popups.ts";

interface DropDown {
  native: boolean;
  open: boolean;
  /** Typing into it narrows its list. */
  searches: boolean;
}

interface FoundOption {
  option: Described;
  chosen: boolean;
}

/** What the drop-down showed before the choice began. */
let shownBefore = "";

/** Starts to watch for the drop-down's list, and says what kind of control it is. */
export function beginChoice(id: number): DropDown {
  const el = elementOf(id);
  if (el instanceof HTMLSelectElement) return { native: true, open: false, searches: false };
  if (!isWatchingForPopup()) {
    shownBefore = shownValue(el);
    watchForPopup();
  }
  return { native: false, open: openPopupOf(el) !== undefined, searches: takesText(el) && !el.readOnly };
}

function openPopupOf(el: Element): Element | undefined {
  return el.getAttribute("aria-expanded") === "false" ? undefined : popupOf(el);
}

/** Looks for an option in the open list. */
export async function findOption(id: number, wanted: string): Promise<FoundOption | Obstacle> {
  const el = elementOf(id);
  const popup = popupOf(el);
  if (!popup) return { obstacle: `${mention(el)} opened no list of options` };

  const offered = new Set<string>();
  function matches(option: Element, worst: Likeness): boolean {
    const text = drawnOptionText(option);
    offered.add(text);
    return likeness(text, wanted) <= worst || hasValue(option, wanted);
  }

  const byTextOrValue = optionsIn(popup).filter((one) => matches(one, Likeness.Exact));
  const byText = byTextOrValue.filter((one) => drawnOptionText(one) === tidy(wanted));
  const exact = byText.length ? byText : byTextOrValue;
  if (exact.length > 1) {
    const listed = exact.slice(0, 10).map(mention).join(", ");
    throw new Refusal("AMBIGUOUS_TARGET", `several options read ${quote(wanted)}; click one: ${listed}`);
  }
  const option = exact[0] ?? (await seekOption(popup, (one) => matches(one, Likeness.Loose)));
  if (!option) return { obstacle: noSuchOption(el, wanted, [...offered]) };
  if (isDisabled(option) || hasForbiddingCursor(option))
    throw new Refusal("VALUE_REJECTED", `the option ${quote(wanted)} is disabled`);
  return { option: { ...describe(option), name: drawnOptionText(option) }, chosen: isChosen(option) };
}

function hasValue(option: Element, value: string): boolean {
  return ["value", "data-value", "data-key"].some((attribute) => option.getAttribute(attribute) === value);
}

/** An option that is chosen but not among `keep`, in a list that is still open. */
export async function surplusOption(id: number, keep: string[]): Promise<Described | null> {
  const el = elementOf(id);
  const popup = openPopupOf(el);
  if (!popup) return null;
  const isSurelyOpen = el.hasAttribute("aria-expanded") || popup === el || popup.querySelector("[type=checkbox]");
  if (!isSurelyOpen) return null;
  const option = await seekOption(popup, (one) => isChosen(one) && !keep.includes(drawnOptionText(one)));
  return option ? describe(option) : null;
}

/** Leaves a drop-down, which closes its list. One that is given up gets no Tab, which may choose its marked option. */
export async function endChoice(id: number, isGivenUp: boolean = false): Promise<void> {
  stopWatchingForPopup();
  const el = elementOf(id);
  if (el.getAttribute("aria-expanded") === "true") {
    const tab = new KeyboardEvent("keydown", { key: "Tab", code: "Tab", keyCode: 9, composed: true });
    if (!isGivenUp) el.dispatchEvent(tab);
    if (el instanceof HTMLElement) el.blur();
  }
  await untilQuiet(200);
}

/** Why the drop-down does not show these options as chosen, if it does not. */
export function unchosen(id: number, texts: string[]): string | null {
  const el = elementOf(id);
  const list = roleOf(el) === "listbox" ? el : byIdBeside(el, el.getAttribute("aria-controls"));
  const marked = [...(list?.querySelectorAll(OPTIONS) ?? [])].filter(isChosen);
  const shown = list === el ? "" : shownValue(el);
  const tags = shown.split(/[\s,，、;；/×]+/);
  const chosenTexts = [shown, ...tags, ...marked.map((option) => option.textContent)].map(squash);
  // Words that were there already count only if they are the option's own, and not a longer one's.
  const showsSomethingNew = shown !== "" && shown !== shownBefore;
  for (const text of texts) {
    if (chosenTexts.includes(squash(text)) || (showsSomethingNew && overlap(shown, text))) continue;
    return `${mention(el)} shows ${quote(shown)} after ${quote(text)} was clicked`;
  }
  return null;
}

function overlap(a: string, b: string): boolean {
  return likeness(a, b) !== Likeness.None || likeness(b, a) !== Likeness.None;
}
