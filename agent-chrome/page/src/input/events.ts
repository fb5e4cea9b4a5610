// Events that the engine sends itself, where real input would not.

/** Tells the page that a field's value has been set. */
export function announce(el: Element): void {
  el.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  el.dispatchEvent(new Event("change", { bubbles: true }));
}

const INPUT_METHOD_KEY_CODE = 229;

/** Widgets that suggest as one types listen for keys. An input method sends them this one. */
export function sendInputMethodKey(el: Element, type: "keydown" | "keyup"): void {
  const key = { key: "Unidentified", keyCode: INPUT_METHOD_KEY_CODE, bubbles: true, composed: true };
  el.dispatchEvent(new KeyboardEvent(type, key));
}
