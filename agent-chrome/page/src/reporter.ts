// The only script that runs in the page's own world. It tells the engine of short timers, and changes nothing about them.

import { MAX_TIMER_MS, TIMER_EVENT } from "./dom/timers.ts";

/** Settling sees what a shorter timer does. */
const MIN_TIMER_MS = 5;

const dispatch = dispatchEvent.bind(window);
const Report = CustomEvent;
const { apply } = Reflect;

function report(detail: string): void {
  dispatch(new Report(TIMER_EVENT, { detail }));
}

window.setTimeout = new Proxy(setTimeout, {
  apply(original, self, args: unknown[]): number {
    const id = apply(original, self, args) as number;
    const delay = args[1];
    if (typeof delay === "number" && delay >= MIN_TIMER_MS && delay <= MAX_TIMER_MS) report(`${id} ${delay}`);
    return id;
  },
});

window.clearTimeout = new Proxy(clearTimeout, {
  apply(original, self, args: unknown[]): void {
    if (typeof args[0] === "number") report(`${args[0]}`);
    apply(original, self, args);
  },
});
