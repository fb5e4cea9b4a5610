// The timers that input has set, such as that of a filter which acts once the typing has paused.
// Only the page's own world sees timers, so `reporter.ts` runs there and tells of each.

export const TIMER_EVENT = "agent-node-timer";
/** A longer timer hides a message or polls. */
export const MAX_TIMER_MS = 2000;
/** Frameworks put their work off a little, so a timer is the input's own if it is set this soon after it. */
const CAUSE_MS = 100;
/** One timer may set the next, up to this long after the input. */
const CHAIN_MS = 3000;
/** A timer runs a little late, and what it sends takes a moment to be seen. */
const SLACK_MS = 40;

/** When each is due, by its id. */
const timers = new Map<number, number>();
let causedAt = -Infinity;

/** Takes note of input, or of the engine's own scrolling. */
export function noteCause(): void {
  causedAt = performance.now();
}

/** The event's detail is "ID DELAY" for a timer that is set, and "ID" for one that is cleared. */
export function noteTimer(event: Event): void {
  const [id, delay] = String((event as CustomEvent).detail)
    .split(" ")
    .map(Number);
  const now = performance.now();
  for (const [other, due] of timers) if (other === id || due + SLACK_MS < now) timers.delete(other);
  const followsTimer = [...timers.values()].some((due) => due <= now);
  const isCaused = now - causedAt < CAUSE_MS || followsTimer;
  if (isCaused && now + delay < causedAt + CHAIN_MS) timers.set(id, now + delay);
}

/** How many milliseconds it is until the last of those timers has run. */
export function timeToLastTimer(): number {
  return Math.max(0, Math.max(...timers.values()) + SLACK_MS - performance.now());
}
