// Which fields hold secrets. Their values stay in the browser.

import { attributesOf } from "../dom/text.ts";
import { SECRET_FIELD } from "../words/words.ts";
import { fieldNames } from "./names.ts";

const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-(number|csc)/i;

/** Fields that are or were password fields, or that a secret was typed into. */
export const passwordFields = new WeakSet<Element>();

/** Whether the field is or was a password field, or takes a one-time code or a card number. */
export function isSecret(el: Element): boolean {
  if (isPassword(el)) return true;
  if (!el.matches("input,textarea")) return false;
  // Drop-downs claim "new-password" only to keep the browser's suggestions away.
  const isDropDown = el.getAttribute("role") === "combobox";
  if (!isDropDown && SECRET_AUTOCOMPLETE.test(el.getAttribute("autocomplete") ?? "")) return true;
  const names = [...attributesOf(el, ["name", "id"]), ...fieldNames(el)];
  return SECRET_FIELD.test(names.join(" ").replaceAll("_", " "));
}

export function isPassword(el: Element): boolean {
  if (passwordFields.has(el)) return true;
  if (!(el instanceof HTMLInputElement)) return false;
  const showsDots = el.type === "password" || getComputedStyle(el).getPropertyValue("-webkit-text-security") !== "none";
  if (showsDots && el.isConnected) passwordFields.add(el);
  return showsDots;
}

/** Follows the page's password fields from its first moment. */
export function watchPasswords(): void {
  // A "show password" button turns the field into a text field.
  const typeChanges = new MutationObserver((records) => {
    for (const { target, oldValue } of records) {
      if (oldValue?.toLowerCase() === "password" && target instanceof Element) passwordFields.add(target);
    }
  });
  typeChanges.observe(document, { subtree: true, attributeFilter: ["type"], attributeOldValue: true });
}
