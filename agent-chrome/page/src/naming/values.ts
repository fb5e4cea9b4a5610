// What a field holds.

import { textOf } from "../dom/text.ts";
import { tidy } from "../text/strings.ts";
import { shellOf } from "./faces.ts";
import { nameOf } from "./names.ts";
import { roleOf } from "./roles.ts";
import { isSecret } from "./secrets.ts";
import { isDisabled } from "./states.ts";

const MAX_DRAWN_VALUE = 300;

/** What a field shows, secret or not. */
export function rawValue(el: Element): string {
  if (el instanceof HTMLSelectElement) return [...el.selectedOptions].map(optionText).join(", ");
  if (el instanceof HTMLInputElement && el.type === "file")
    return [...(el.files ?? [])].map((file) => file.name).join(", ");
  if (el instanceof HTMLInputElement || el instanceof HTMLTextAreaElement) return el.value;
  if (el instanceof HTMLElement && el.isContentEditable) return el.innerText.replace(/\n$/, "").replace(/\u00a0/g, " ");
  const stated = el.getAttribute("aria-valuetext") ?? el.getAttribute("aria-valuenow");
  if (stated !== null) return stated;
  return roleOf(el) === "listbox" ? "" : textOf(el, MAX_DRAWN_VALUE);
}

export function optionText(option: HTMLOptionElement): string {
  return tidy(option.label);
}

/** What may be said of a field's content. */
export function shownValue(el: Element): string {
  const value = rawValue(el) || drawnValue(el);
  return value && isSecret(el) ? "••••" : value;
}

/** What a library draws in the box around an empty input, such as the chosen option. */
function drawnValue(el: Element): string {
  const shell = shellOf(el);
  if (shell === el || (showsPlaceholder(shell) && !isDisabled(el))) return "";
  return textOf(shell, MAX_DRAWN_VALUE);
}

/** Whether the words in a drawn field only invite a choice: they are marked so, and are faint. */
function showsPlaceholder(shell: Element): boolean {
  const hint = shell.querySelector("[class*=placeholder]");
  if (!hint) return false;
  const channels = getComputedStyle(hint).color.match(/[\d.]+/g) ?? [];
  const [red, , , alpha = 1] = channels.map(Number);
  const isGrey = red > 130 && red < 200;
  return alpha < 0.5 || isGrey;
}

/** A field as it reads in running text: a button's caption, or a value. */
export function fieldText(el: Element): string {
  if (roleOf(el) === "button") return nameOf(el);
  return rawValue(el) ? shownValue(el) : "";
}
