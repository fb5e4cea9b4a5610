// The engine's listeners on the window. They capture, so they hear an event before the page does.

import { noteInput } from "../dom/motion.ts";
import { noteCause, noteTimer, TIMER_EVENT } from "../dom/timers.ts";
import { focusedElement } from "../dom/tree.ts";
import { idOf } from "../naming/refs.ts";
import { isPassword } from "../naming/secrets.ts";
import { rawValue } from "../naming/values.ts";
import { noteClick } from "../reach/openers.ts";
import { forgetAnswers } from "../reading/alerts.ts";
import { checkPointer, checkSubmit, checkTyping } from "./guard.ts";
import { noteInvalidField, noteSubmitting } from "./validation.ts";

const POINTER_EVENTS = [
  "pointerdown",
  "mousedown",
  "pointerup",
  "mouseup",
  "click",
  "auxclick",
  "dblclick",
  "contextmenu",
];

const LISTENERS: [string, EventListener][] = [
  ...POINTER_EVENTS.map((type): [string, EventListener] => [type, checkPointer]),
  ...["pointerdown", "keydown", "input"].map((type): [string, EventListener] => [type, noteInput]),
  ...["pointerover", "pointerdown", "pointerup", "keydown", "keyup", "input", "change"].map(
    (type): [string, EventListener] => [type, noteCause],
  ),
  [TIMER_EVENT, noteTimer],
  ["beforeinput", checkTyping],
  ...["keypress", "keyup", "submit"].map((type): [string, EventListener] => [type, checkSubmit]),
  ["submit", forgetAnswers],
  ["click", noteClick],
  ["click", noteSubmitting],
  ["keydown", noteSubmitting],
  ["input", reportPassword],
  ["invalid", noteInvalidField],
];

/** `document.open()` drops the listeners, and adding one twice is harmless, so this is called often. */
export function addListeners(): void {
  for (const [type, listener] of LISTENERS) addEventListener(type, listener, true);
}

export function removeListeners(): void {
  for (const [type, listener] of LISTENERS) removeEventListener(type, listener, true);
}

/** Tells the node what a password field holds, so that it is redacted if the page ever echoes it. */
function reportPassword(): void {
  const el = focusedElement();
  if (el && isPassword(el)) agentNodePassword(JSON.stringify([idOf(el), rawValue(el).toWellFormed()]));
}
