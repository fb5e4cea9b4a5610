// What the live view needs of a page, besides its picture and raw input.

import { focusedElement } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { announce } from "./events.ts";

type Box = { x: number; y: number; width: number; height: number };
type Popup = { kind: string; value: string; min: string; max: string };
type Offstage = { popup: Popup | null; box: Box | null };

const TYPED_INTO = "input:is(:not([type]), [type=text], [type=email], [type=tel], [type=number], [type=password])";

function fieldWithPopup(): HTMLSelectElement | HTMLInputElement | null {
  const field = focusedElement();
  const mayHaveOne = field instanceof HTMLSelectElement || field instanceof HTMLInputElement;
  return mayHaveOne && CSS.supports("selector(:open)") && field.matches(":open") ? field : null;
}

function boxOf(el: Element): Box {
  const { x, y, width, height } = el.getBoundingClientRect();
  return { x, y, width, height };
}

/** The open popup and its field's box. With none, the box is that of the password field, or else of the first field. */
export function offstage(): Offstage {
  const field = fieldWithPopup();
  if (field instanceof HTMLSelectElement) {
    return { popup: { kind: "select", value: field.value, min: "", max: "" }, box: boxOf(field) };
  }
  if (field)
    return { popup: { kind: field.type, value: field.value, min: field.min, max: field.max }, box: boxOf(field) };
  const first = (selector: string): Element | undefined => [...document.querySelectorAll(selector)].find(isVisible);
  const wanted = first("input[type=password]") ?? first(TYPED_INTO);
  return { popup: null, box: wanted ? boxOf(wanted) : null };
}

/** Closes the open popup, having given its field `value` if there is one. Returns whether one was open. */
export function closePopup(value: string | null): boolean {
  const field = fieldWithPopup();
  if (!field) return false;
  // Leaving the field is what closes it.
  field.blur();
  field.focus();
  if (value !== null && field instanceof HTMLInputElement) {
    field.value = value;
    announce(field);
  }
  return true;
}

/** Offers `text` to the page as a paste. Returns how it is still to be entered, or null if the focus is not in this frame. */
export function offerPaste(text: string): "taken" | "whole" | "byKeys" | null {
  const field = focusedElement();
  if (!field || field instanceof HTMLIFrameElement || !document.hasFocus()) return null;
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  const paste = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true });
  if (!field.dispatchEvent(paste)) return "taken";
  // A box for one digit of a code passes the focus on after each key.
  return field instanceof HTMLInputElement && field.maxLength === 1 ? "byKeys" : "whole";
}
