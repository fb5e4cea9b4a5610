// The timers that input has set, such as that of a filter which acts once the typing has paused.
// Only the page's own world sees timers, so `own-world/timers.ts` runs there and tells of each.

export const TIMER_EVENT = "agent-node-timer";
/** A longer timer hides a message or polls. */
export const MAX_TIMER_MS = 2000;
/** An action waits less long than the reading of a table does. */
const MAX_ACTION_TIMER_MS = 1000;
/** Frameworks put their work off a little, so a timer is the input's own if it is set this soon after it. */
const CAUSE_MS = 100;
/** One timer may set the next, up to this long after the input. */
const CHAIN_MS = 3000;
/** What a timer sends takes a moment to be seen. */
const SLACK_MS = 40;
const MAX_KINDS = 200;

interface Timer {
  due: number;
  /** A busy page runs a timer late, so this is not known from `due`. */
  ranAt: number | null;
  /** It is neither long, nor a poll. */
  holdsAction: boolean;
}

/** The last timer of a kind: one with the same delay and callback. */
interface Kind {
  id: number;
  due: number;
  /** How many in a row no input has caused. */
  byItself: number;
}

const timers = new Map<number, Timer>();
const kinds = new Map<string, Kind>();
let causedAt = -Infinity;

/** Takes note of input, or of the engine's own scrolling. */
export function noteCause(): void {
  causedAt = performance.now();
}

/** The event's detail is "ID DELAY CALLBACK" for a timer that is set, and "ID" for one that is cleared. */
export function noteTimer(event: Event): void {
  const [id, delay, callback] = String((event as CustomEvent).detail)
    .split(" ")
    .map(Number);
  const now = performance.now();
  for (const [other, timer] of timers) if (other === id || endOf(timer, now) < now) timers.delete(other);
  if (!delay) return;
  const fired = [...timers.values()].filter(({ due }) => due <= now);
  const isDirect = now - causedAt < CAUSE_MS;
  const isCaused = (isDirect || fired.length > 0) && now + delay < causedAt + CHAIN_MS;
  const polls = noteKind(`${delay} ${callback}`, { id, due: now + delay, byItself: isCaused ? 0 : 1 });
  const isOfAction = isDirect || fired.some(({ holdsAction }) => holdsAction);
  if (!isCaused) return;
  const holdsAction = isOfAction && !polls && delay <= MAX_ACTION_TIMER_MS;
  const timer: Timer = { due: now + delay, ranAt: null, holdsAction };
  timers.set(id, timer);
  // Timers of one delay run in the order in which they were set, so this one follows the page's.
  setTimeout(() => (timer.ranAt = performance.now()), delay);
}

/** When a timer stops counting, as far as is known `now`. */
function endOf({ due, ranAt }: Timer, now: number): number {
  const expected = Math.min(Math.max(due, now), due + CHAIN_MS);
  return (ranAt ?? expected) + SLACK_MS;
}

/** Returns whether the timer is a poll: it only renews one that has run since the input, or its kind runs by itself. */
function noteKind(key: string, kind: Kind): boolean {
  const last = kinds.get(key);
  const renews = last !== undefined && last.due > causedAt && last.due <= performance.now() + 1;
  const polls = renews || (last?.byItself ?? 0) >= 2;
  if (kinds.size >= MAX_KINDS) kinds.clear();
  kinds.set(key, { ...kind, byItself: kind.byItself || renews ? (last?.byItself ?? 0) + 1 : 0 });
  return polls;
}

function timeToLast(among: Timer[]): number {
  const now = performance.now();
  return Math.max(0, ...among.map((timer) => endOf(timer, now) - now));
}

/** How many milliseconds it is until the last of those timers has run. */
export function timeToLastTimer(): number {
  return timeToLast([...timers.values()]);
}

/** The same for those that an action waits for. */
export function timeToActionTimers(): number {
  return timeToLast([...timers.values()].filter(({ holdsAction }) => holdsAction));
}
