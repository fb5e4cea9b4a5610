// Passes on the mouse, and turns fingers into it.

import { byId, focusKeys } from "./dom.js";
import { modifiersOf } from "./keys.js";
import { send } from "./line.js";
import { pan, scale, zoomTo } from "./stage.js";

const HOLD_MS = 350;
/** A finger that has moved no further has not moved. */
const SLACK_PX = 10;
const canvas = /** @type {HTMLCanvasElement} */ (byId("view"));

/** @param {MouseEvent} event */
export const at = (event) => {
  const box = canvas.getBoundingClientRect();
  return {
    x: ((event.clientX - box.left) * canvas.width) / box.width,
    y: ((event.clientY - box.top) * canvas.height) / box.height,
  };
};
/** @param {string} type @param {MouseEvent} event */
const button = (type, event) => ({
  type,
  ...at(event),
  button: ["left", "middle", "right"][event.button] ?? "left",
  count: Math.min(event.detail || 1, 3),
  modifiers: modifiersOf(event),
});

/** What an input method is composing belongs to the field that has the focus now. Leaving its box sends it. */
function finishComposing() {
  const keys = /** @type {HTMLTextAreaElement} */ (byId("keys"));
  if (keys.value.trim()) keys.blur();
}

export function passMouse() {
  let held = false;
  canvas.addEventListener("mousedown", (event) => {
    event.preventDefault();
    finishComposing();
    focusKeys();
    held = true;
    send(button("down", event));
  });
  addEventListener(
    "mousemove",
    (event) => (held || event.target === canvas) && send({ type: "move", ...at(event), held }),
  );
  addEventListener("mouseup", (event) => {
    if (held) send(button("up", event));
    held = false;
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  const wheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    const unit = event.deltaMode ? 30 : 1;
    send({ type: "wheel", ...at(event), dx: event.deltaX * unit, dy: event.deltaY * unit });
  };
  canvas.addEventListener("wheel", wheel, { passive: false });
}

/** @param {PointerEvent[]} pair */
function spanOf([one, other]) {
  const distance = Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
  return { x: (one.clientX + other.clientX) / 2, y: (one.clientY + other.clientY) / 2, distance: distance || 1 };
}

/** A tap arrives as mouse events. One finger scrolls if it goes up or down, and else holds the button. Two zoom and pan. */
export function passFingers() {
  /** Where each was last. @type {Map<number, PointerEvent>} */
  const fingers = new Map();
  /** @type {"scroll" | "hold" | "pinch" | null} */
  let mode = null;
  /** @type {PointerEvent} */
  let start;
  let timer = 0;
  const hold = () => {
    mode = "hold";
    finishComposing();
    send(button("down", start));
  };
  canvas.addEventListener("pointerdown", (event) => {
    if (event.pointerType === "mouse") return;
    clearTimeout(timer);
    if (!fingers.size) {
      [start, mode] = [event, null];
      timer = setTimeout(hold, HOLD_MS);
    } else if (mode !== "hold") mode = "pinch";
    fingers.set(event.pointerId, event);
  });
  canvas.addEventListener("pointermove", (event) => {
    const last = fingers.get(event.pointerId);
    if (!last) return;
    const before = [...fingers.values()];
    fingers.set(event.pointerId, event);
    if (mode === "pinch" && fingers.size > 1) {
      const [was, now] = [spanOf(before), spanOf([...fingers.values()])];
      zoomTo((scale() * now.distance) / was.distance, was);
      pan(was.x - now.x, was.y - now.y);
    }
    if (event.pointerId !== start.pointerId) return;
    const [across, down] = [Math.abs(event.clientX - start.clientX), Math.abs(event.clientY - start.clientY)];
    if (!mode && Math.max(across, down) > SLACK_PX) {
      clearTimeout(timer);
      if (down > across) mode = "scroll";
      else hold();
    }
    if (mode === "hold") send({ type: "move", ...at(event), held: true });
    const dy = last.clientY - event.clientY;
    if (mode === "scroll" && Math.abs(dy) >= 1 && !pan(0, dy))
      send({ type: "wheel", ...at(start), dx: 0, dy: dy / scale() });
  });
  const lift = (/** @type {PointerEvent} */ event) => {
    const last = fingers.get(event.pointerId);
    if (!last) return;
    clearTimeout(timer);
    if (mode === "hold" && event.pointerId === start.pointerId) send(button("up", last));
    fingers.delete(event.pointerId);
  };
  canvas.addEventListener("pointerup", lift);
  canvas.addEventListener("pointercancel", lift);
  // A hold must not end as a tap too.
  canvas.addEventListener("touchend", (event) => mode && event.cancelable && event.preventDefault());
}
