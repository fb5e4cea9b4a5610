// One thing that a person has done, as the driver is told it.

import { isWholePage } from "../dom/tree.ts";
import { nameOf } from "../naming/names.ts";
import { roleOf } from "../naming/roles.ts";
import { wordingsOfPart } from "../pagers/controls.ts";
import { MARKED_PAGER } from "../pagers/parts.ts";
import { squash } from "../text/strings.ts";
import { COMMITS, FETCHES, LOGS_IN } from "../words/intents.ts";
import { NEXT } from "../words/words.ts";
import { type Aim, aimAt } from "./aims.ts";

/** What the control says that it does. A "plain" one is a button that says nothing which is known. */
type Intent = "fetches" | "commits" | "logsIn" | "turnsPage" | "plain";

export interface Act {
  op: "click" | "hover" | "fill" | "select" | "check" | "press" | "drag";
  aim: Aim;
  parameters?: Record<string, unknown>;
  intent?: Intent;
  /** What was typed is not told. */
  isSecret?: boolean;
  /** Where a drag has ended. */
  to?: Aim;
}

/** Some acts that belong together. Each time that it is asked, it says what they have come to so far. */
export interface Doing {
  acts(): Act[];
  /** Takes a press on `el` as a part of itself, if it is one. */
  takesPress(el: Element): boolean;
  takesKeysIn(el: Element): boolean;
}

export function intentOf(el: Element): Intent | undefined {
  const wording = squash(nameOf(el));
  if (LOGS_IN.test(wording)) return "logsIn";
  const pager = el.closest(MARKED_PAGER);
  const saysNext = wordingsOfPart(el).some((text) => NEXT.test(squash(text))) && /page|页|頁/i.test(wording);
  if (saysNext || (pager && !isWholePage(pager) && !pager.querySelector("table table,tr + tr"))) return "turnsPage";
  if (wording.search(COMMITS) >= 0 && !FETCHES.test(wording)) return "commits";
  if (FETCHES.test(wording)) return "fetches";
  return roleOf(el) === "button" ? "plain" : undefined;
}

export function clickOn(el: Element): Act {
  return { op: "click", aim: aimAt(el), intent: intentOf(el) };
}
