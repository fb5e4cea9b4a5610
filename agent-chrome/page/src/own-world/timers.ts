// Tells the engine of short timers, and changes nothing about them.

import { MAX_TIMER_MS, TIMER_EVENT } from "../dom/timers.ts";

/** Settling sees what a shorter timer does. */
const MIN_TIMER_MS = 5;

const dispatch = dispatchEvent.bind(window);
const Report = CustomEvent;
const { apply } = Reflect;
const sourceOf = Function.prototype.toString;

function report(detail: string): void {
  dispatch(new Report(TIMER_EVENT, { detail }));
}

export function reportTimers(): void {
  window.setTimeout = new Proxy(setTimeout, {
    apply(original, self, args: unknown[]): number {
      const id = apply(original, self, args) as number;
      const delay = args[1];
      const isShort = typeof delay === "number" && delay >= MIN_TIMER_MS && delay <= MAX_TIMER_MS;
      // The length of a callback's source tells the rounds of one poll from other timers.
      if (isShort) report(`${id} ${delay} ${typeof args[0] === "function" ? apply(sourceOf, args[0], []).length : 0}`);
      return id;
    },
  });

  window.clearTimeout = new Proxy(clearTimeout, {
    apply(original, self, args: unknown[]): void {
      if (typeof args[0] === "number") report(`${args[0]}`);
      apply(original, self, args);
    },
  });
}
