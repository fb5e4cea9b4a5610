// Choosing in a <select>.

import { noteInput } from "../dom/motion.ts";
import { focusedElement } from "../dom/tree.ts";
import { aim } from "../input/aim.ts";
import { announce } from "../input/events.ts";
import type { Choice } from "../moves/hands.ts";
import { mention } from "../naming/describe.ts";
import { elementOf, lastElementOf } from "../naming/refs.ts";
import { optionText } from "../naming/values.ts";
import { type Obstacle, Refusal } from "../refusal.ts";
import { likeness, Likeness } from "../text/likeness.ts";
import { clip, quote, tidy } from "../text/strings.ts";
import { noSuchOption } from "./missing.ts";

type NotChosen = Obstacle | { missing: string };
type Outcome = { chosen: Choice[] } | NotChosen;

/** What is drawn before an option to show its depth in a tree. */
const INDENTATION = /^[\s|\-├└│─]+/;
const MAX_OPTIONS_OFFERED = 1000;

/** What `chooseNative` would answer, with nothing chosen. */
export async function nativeOptions(id: number, wanted: string[]): Promise<Outcome> {
  const found = await findOptions(id, wanted);
  return Array.isArray(found) ? { chosen: found.map(toChoice) } : found;
}

/** Chooses options, if they are the `expected` ones. The page is told by `announce`. */
export async function chooseNative(id: number, wanted: string[], expected?: Choice[] | null): Promise<Outcome> {
  const select = elementOf(id) as HTMLSelectElement;
  const found = await findOptions(id, wanted);
  if (!Array.isArray(found)) return found;
  const chosen = found.map(toChoice);
  if (expected && !areSameChoices(chosen, expected)) {
    throw new Refusal("STALE_REF", `the options of ${mention(select)} have changed; nothing was chosen`);
  }
  noteInput();
  for (const option of [...select.options]) option.selected = found.includes(option);
  return { chosen };
}

function toChoice(option: HTMLOptionElement): Choice {
  return { text: optionText(option), value: option.value };
}

function areSameChoices(a: Choice[], b: Choice[]): boolean {
  return a.length === b.length && a.every(({ text, value }, at) => text === b[at].text && value === b[at].value);
}

async function findOptions(id: number, wanted: string[]): Promise<HTMLOptionElement[] | NotChosen> {
  const select = elementOf(id) as HTMLSelectElement;
  const aimed = await aim(id, true, false);
  if ("obstacle" in aimed) return aimed;
  if (!select.multiple && wanted.length !== 1)
    throw new Refusal("VALUE_REJECTED", `${mention(select)} takes exactly one option`);
  // Some load their options when they get the focus.
  select.focus();
  const all = [...select.options];
  const found = [];
  for (const one of wanted) {
    const option = onlyOption(all, one);
    if (!option) return { missing: noSuchOption(select, one, all.map(optionText)) };
    found.push(option);
  }
  return found;
}

function onlyOption(all: HTMLOptionElement[], wanted: string): HTMLOptionElement | undefined {
  const matches = matchingOptions(all, wanted);
  const values = matches.map((option) => option.value);
  if (new Set(values).size > 1) {
    throw new Refusal(
      "AMBIGUOUS_TARGET",
      `several options read ${quote(wanted)}; give one of their values: ${values.map(quote).join(", ")}`,
    );
  }
  const option = matches.at(0);
  if (option?.matches(":disabled")) throw new Refusal("VALUE_REJECTED", `the option ${quote(wanted)} is disabled`);
  return option;
}

function matchingOptions(all: HTMLOptionElement[], wanted: string): HTMLOptionElement[] {
  const byText = all.filter((option) => optionText(option) === tidy(wanted));
  if (byText.length) return byText;
  const byValue = all.filter((option) => option.value === wanted);
  if (byValue.length) return byValue;
  return all.filter((option) => likeness(option.label.replace(INDENTATION, ""), wanted) <= Likeness.Loose);
}

/** Refuses if the page has changed the choice. */
export function readNative(id: number, chosen: Choice[]): void {
  const values = new Set(chosen.map((choice) => choice.value));
  const select = lastElementOf(id) as HTMLSelectElement | undefined;
  const selected = [...(select?.selectedOptions ?? [])];
  if (selected.length === values.size && selected.every((option) => values.has(option.value))) return;
  throw new Refusal("VALUE_REJECTED", `the page changed the choice to ${quote(selected.map(optionText).join(", "))}`);
}

/** The options of the native drop-down that a person has opened; with `choose`, it takes that one. */
export function openList(choose: number | null): string[] {
  const select = focusedElement();
  if (!(select instanceof HTMLSelectElement && CSS.supports("selector(:open)") && select.matches(":open"))) return [];
  const enabled = [...select.options].filter((option) => !option.matches(":disabled,[hidden]"));
  const offered = enabled.slice(0, MAX_OPTIONS_OFFERED);
  if (choose === null || !offered[choose]) return offered.map((option) => clip(optionText(option), 100));
  // Leaving the field is what closes its list.
  select.blur();
  select.focus();
  offered[choose].selected = true;
  announce(select);
  return [];
}
