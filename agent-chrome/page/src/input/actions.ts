// The steps around the driver's own input: guarding it before, and settling after.

import { pageState, type PageState } from "../dom/page-state.ts";
import { timeToActionTimers } from "../dom/timers.ts";
import { untilQuiet } from "../dom/waiting.ts";
import { elementOf } from "../naming/refs.ts";
import { takeNewAnswers } from "../reading/alerts.ts";
import { aim, type Aimed } from "./aim.ts";
import { disarm, guardPointer, type Verdict } from "./guard.ts";
import { addListeners } from "./listeners.ts";
import { takeRangeWarnings } from "./ranges.ts";
import { takeValidationWarnings } from "./validation.ts";

interface Settled {
  verdict: Verdict;
  page: PageState;
  refused: string[];
  alerts: string[];
  /** In how many milliseconds the timers that the input has set will have run. */
  timers: number;
}

/** Guards the next pointer input. What arrives after `notAfter`, in epoch milliseconds, is cancelled. */
export function arm(id: number | null, notAfter?: number | null): void {
  const el = id === null ? null : elementOf(id);
  addListeners();
  guardPointer(el, notAfter ?? Infinity);
}

/** Aims and, if `guarded`, arms, which saves the driver a round trip. */
export async function aimAndArm(
  id: number,
  mustBeEnabled: boolean,
  center: boolean,
  guarded: boolean,
  notAfter?: number | null,
): Promise<Aimed> {
  const aimed = await aim(id, mustBeEnabled, center);
  if (guarded && "point" in aimed) arm(id, notAfter);
  return aimed;
}

/** Waits for the page to answer the input, and says what became of it. */
export async function settle(ms: number): Promise<Settled> {
  await untilQuiet(ms);
  const refused = [...takeValidationWarnings(), ...takeRangeWarnings()];
  return { verdict: disarm(), page: pageState(), refused, alerts: takeNewAnswers(), timers: timeToActionTimers() };
}
