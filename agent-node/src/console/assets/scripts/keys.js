// Passes on keys, pastes, and the text of input methods and of phones.

import { all } from "./dom.js";
import { send } from "./line.js";

/** On a Mac, Command stands for the Control that the node's browser expects. @param {MouseEvent | KeyboardEvent} event */
export const modifiersOf = (event) =>
  (event.altKey ? 1 : 0) | (event.ctrlKey || event.metaKey ? 2 : 0) | (event.shiftKey ? 8 : 0);

/** @param {HTMLTextAreaElement} keys */
export function passKeys(keys) {
  // A phone's keyboard reports Backspace only when there is something to delete.
  const FILLER = " ";
  const flush = () => {
    const text = keys.value.startsWith(FILLER) ? keys.value.slice(1) : keys.value;
    if (text === "\n" || !keys.value) send({ type: "key", key: text ? "Enter" : "Backspace", modifiers: 0 });
    else if (text) send({ type: "text", text: text.toWellFormed() });
    keys.value = FILLER;
  };
  keys.value = FILLER;
  keys.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || flush());
  keys.addEventListener("compositionend", flush);
  keys.addEventListener("paste", (event) => {
    event.preventDefault();
    send({ type: "paste", text: event.clipboardData?.getData("text/plain").toWellFormed() ?? "" });
  });
  keys.addEventListener("keydown", (event) => {
    const modifiers =
      event.getModifierState("AltGraph") || (event.altKey && event.key.length === 1) ? 0 : modifiersOf(event);
    const pastes = (modifiers & 2 && event.key.toLowerCase() === "v") || (event.shiftKey && event.key === "Insert");
    if (
      event.isComposing ||
      event.keyCode === 229 ||
      pastes ||
      /^(Dead|Unidentified|Process|Shift|Control|Alt.*|Meta|CapsLock|F\d+)$/.test(event.key)
    )
      return;
    event.preventDefault();
    if (modifiers === 2 && event.key === "Enter") all("[data-action]")[0].focus();
    // The key already says which letter it is; with Caps Lock on, Shift would turn it back.
    else send({ type: "key", key: event.key, modifiers: event.key.length === 1 && modifiers === 8 ? 0 : modifiers });
  });
}
