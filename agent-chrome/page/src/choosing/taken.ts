// Whether a drawn drop-down has taken a choice.

import { mention } from "../naming/describe.ts";
import { optionText } from "../naming/values.ts";
import type { Choice } from "../moves/hands.ts";
import { likeness, Likeness } from "../text/likeness.ts";
import { quote, squash } from "../text/strings.ts";
import type { Work } from "../widgets/opening.ts";
import { shownTexts, type Widget } from "../widgets/widget.ts";
import { isChosen, type Option } from "./options.ts";

/** The select that the form takes the choice from, if there is one. */
export function selectBehind({ native }: Widget): HTMLSelectElement | null {
  return native instanceof HTMLSelectElement ? native : null;
}

export function chosenIn(select: HTMLSelectElement): Choice[] {
  const chosen = [...select.selectedOptions].map((option) => ({ text: optionText(option), value: option.value }));
  return select.multiple ? chosen.filter(({ value }) => value !== "") : chosen;
}

export function shownBy({ widget, popups }: Work): string[] {
  return shownTexts(widget, popups.open());
}

/** Whether `text` is one of the things that are shown, and not just a part of one. */
export function isAmong(shown: string[], text: string): boolean {
  const items = shown.flatMap((one) => [one, ...one.split(/[,，、;；/×>]+/), ...one.split(/\s+/)]);
  return [shown.join(""), ...items].some((item) => squash(item) === squash(text));
}

export function isSameOption(choice: Choice, option: Option): boolean {
  return [option.text, ...option.parts].some((text) => squash(text) === squash(choice.text));
}

/** Why the options cannot be called chosen; null if they can. `before` is what the drop-down showed at first. */
export function whyNotTaken(work: Work, options: Option[], before: string[]): string | null {
  const select = selectBehind(work.widget);
  const shown = select ? chosenIn(select).map(({ text }) => text) : shownBy(work);
  const hasChanged = shown.join() !== before.join();

  function isTaken(option: Option): boolean {
    if (select && chosenIn(select).some((choice) => isSameOption(choice, option))) return true;
    if (!select && [option.text, option.parts[0]].some((text) => isAmong(shown, text))) return true;
    // Words that were there already count only if they are the option's own, and not a longer one's.
    if (hasChanged && shown.some((text) => overlap(text, option.text))) return true;
    return !select && isChosen(option) && (hasChanged || work.widget.el.matches("[role=listbox]") || !shown.length);
  }

  const missing = options.find((option) => !isTaken(option));
  const says = `${mention(work.widget.el)} shows ${quote(shown.join(", "))}`;
  if (missing) return `${says} after ${quote(missing.text)} was clicked`;
  return select && shown.length > options.length
    ? `${says}: an option that was chosen before could not be taken out`
    : null;
}

function overlap(a: string, b: string): boolean {
  return a !== "" && (likeness(a, b) !== Likeness.None || likeness(b, a) !== Likeness.None);
}
