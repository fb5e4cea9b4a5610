// Where a key goes.

import { focusedElement, isWholePage, isWithin } from "../dom/tree.ts";
import { describe, type Described, mention, unchangedElement } from "../naming/describe.ts";
import { isShown } from "../naming/faces.ts";
import { elementOf } from "../naming/refs.ts";
import { isEditable, takesText } from "../naming/roles.ts";
import { isSecret, passwordFields } from "../naming/secrets.ts";
import { rawValue } from "../naming/values.ts";
import { Refusal } from "../refusal.ts";

/** The field that `fill` left. A key with no target goes back to it. */
let lastFilled: WeakRef<Element> | null = null;

export function noteFilled(field: Element): void {
  lastFilled = new WeakRef(field);
}

/** The element that a key would go to. */
export function keyTarget(): Described {
  const focused = focusedElement();
  if (focused && focused !== document.body) return describe(focused);
  const filled = lastFilled?.deref();
  if (filled?.isConnected && isShown(filled)) return describe(filled);
  return describe(focused ?? document.documentElement);
}

/** Gives an element the focus for a key. */
export function takeFocus(id: number): void {
  const el = unchangedElement(id) as HTMLElement;
  if (!isWithin(focusedElement(), el)) el.focus();
  if (isWholePage(el)) {
    window.focus();
  } else if (!isWithin(focusedElement(), el)) {
    throw new Refusal("NOT_ACTIONABLE", `${mention(el)} does not take the focus; click it, then press with no target`);
  }
  lastFilled = null;
}

/** The element that the next of several keys would go to. With `secret`, it is taken for a password field from now on. */
export function nextKeyTarget(secret: boolean): Described | null {
  const focused = focusedElement() ?? document.documentElement;
  if (focused.matches("iframe,frame") || !document.hasFocus()) return null;
  if (secret) passwordFields.add(focused);
  return describe(focused);
}

/** What a field that has been typed into holds, unless that is a secret. */
export function typedValue(id: number): string | null {
  const el = elementOf(id);
  return (takesText(el) || isEditable(el)) && !isSecret(el) ? rawValue(el) : null;
}
