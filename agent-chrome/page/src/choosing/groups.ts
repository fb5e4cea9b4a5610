// Chooses among radio buttons or check boxes that stand under one label.

import { TICKS } from "../dom/selectors.ts";
import { descendantsOf } from "../dom/tree.ts";
import { until } from "../dom/waiting.ts";
import type { Choice, Hands } from "../moves/hands.ts";
import { mention } from "../naming/describe.ts";
import { isShown } from "../naming/faces.ts";
import { nameOf } from "../naming/names.ts";
import { roleOf } from "../naming/roles.ts";
import { checkedOf, isDisabled } from "../naming/states.ts";
import { Refusal } from "../refusal.ts";
import { likeness, Likeness } from "../text/likeness.ts";
import { quote } from "../text/strings.ts";
import { noSuchOption } from "./missing.ts";

const CHANGE_MS = 500;

/** The radio buttons or check boxes in a group, or those of the same name as a radio button. */
export function ticksOf(el: Element): Element[] {
  const isRadio = el instanceof HTMLInputElement && el.type === "radio" && el.name !== "";
  const all = isRadio
    ? [...(el.form ?? document).querySelectorAll(`input[type=radio][name="${CSS.escape(el.name)}"]`)]
    : descendantsOf(el).filter((part) => part.matches(`${TICKS},[role=radio],[role=checkbox]`));
  const shown = all.filter(isShown);
  return shown.filter((tick) => !shown.some((inner) => inner !== tick && tick.contains(inner)));
}

export async function chooseInGroup(hands: Hands, group: Element, wanted: string[]): Promise<Choice[]> {
  const ticks = ticksOf(group);
  const takesOne = ticks.every((tick) => roleOf(tick) === "radio");
  if (takesOne && wanted.length !== 1)
    throw new Refusal("VALUE_REJECTED", `${mention(group)} takes exactly one option`);
  const kept = wanted.map((text) => tickNamed(group, ticks, text));
  const chosen = kept.map((tick) => ({ text: nameOf(tick), value: tick.getAttribute("value") ?? nameOf(tick) }));
  const isWrong = (tick: Element): boolean => (checkedOf(tick) === true) !== kept.includes(tick);
  const changed = (takesOne ? kept : ticks).filter(isWrong);
  for (const tick of changed) {
    if (tick === changed.at(-1)) hands.outcome = { chosen };
    if (isWrong(tick)) await hands.click(tick);
  }
  await until(() => !ticks.some(isWrong), CHANGE_MS);
  const wrong = ticks.find((tick) => tick.isConnected && isWrong(tick));
  if (wrong)
    throw new Refusal("VALUE_REJECTED", `${mention(wrong)} is ${kept.includes(wrong) ? "not" : "still"} checked`);
  return chosen;
}

function tickNamed(group: Element, ticks: Element[], wanted: string): Element {
  const byText = ticks.filter((tick) => likeness(nameOf(tick), wanted) <= Likeness.Loose);
  const named = byText.length ? byText : ticks.filter((tick) => tick.getAttribute("value") === wanted);
  if (!named.length)
    throw new Refusal(
      "VALUE_REJECTED",
      noSuchOption(
        group,
        wanted,
        ticks.map((tick) => nameOf(tick)),
      ),
    );
  if (named.length > 1) {
    throw new Refusal(
      "AMBIGUOUS_TARGET",
      `several options read ${quote(wanted)}; check one: ${named.map(mention).join(", ")}`,
    );
  }
  if (isDisabled(named[0])) throw new Refusal("VALUE_REJECTED", `the option ${quote(wanted)} is disabled`);
  return named[0];
}
