// Waits for the page to finish what it has begun. A frame is waited for only when the page has asked for one.

import { changeCount, nextChange } from "./changes.ts";

/** Widgets put work off by a frame or two, such as dropping a bad date. A page that asks for more is animated. */
const MAX_DEFERRED_FRAMES = 4;
const FRAME_LIMIT_MS = 500;

/** Requests for frames are numbered along with the page's own, so a gap in the numbers shows that it has made one. */
const frameRequests = { last: 0, byPage: false };

function requestFrame(onDrawn: () => void): number {
  const number = requestAnimationFrame(onDrawn);
  frameRequests.byPage ||= number !== frameRequests.last + 1;
  frameRequests.last = number;
  return number;
}

/** Whether the page has asked for a frame since this was last called. */
function pageAskedForFrame(): boolean {
  cancelAnimationFrame(requestFrame(() => {}));
  const { byPage } = frameRequests;
  frameRequests.byPage = false;
  return byPage;
}

/** Whether a frame is drawn within `ms`. A page that is out of view draws none. */
export function nextFrame(ms: number = 50): Promise<boolean> {
  return new Promise((resolve) => {
    requestFrame(() => resolve(true));
    setTimeout(resolve, ms, false);
  });
}

/** Lets the tasks and zero timers that the page has queued run. */
function nextTurn(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve));
}

/** Resolves once the page has let a turn pass without changing, or after `ms`, and has had the frames that it asked for. */
export async function untilQuiet(ms: number): Promise<void> {
  const deadline = performance.now() + ms;
  for (let frames = 0; ; frames++) {
    let seen;
    do {
      seen = changeCount();
      await nextTurn();
    } while (seen !== changeCount() && performance.now() < deadline);
    if (frames === MAX_DEFERRED_FRAMES || !pageAskedForFrame()) return;
    const wasDrawn = await nextFrame(FRAME_LIMIT_MS);
    if (!wasDrawn) return;
  }
}

/** Styles give no sign of a change, so `until` looks this often anyway. */
const LOOK_MS = 25;

/** What `find` finds within `ms`. It looks at least once. */
export async function until<T>(find: () => T, ms: number): Promise<T | undefined> {
  const deadline = performance.now() + ms;
  for (;;) {
    const found = find();
    if (found) return found;
    if (performance.now() >= deadline) return undefined;
    await nextChange(LOOK_MS);
    await nextTurn();
  }
}
