// A control as a line of a snapshot: `[3] textbox "Date" type=date required`.

import { CURRENT, READ_ONLY } from "../dom/selectors.ts";
import { textOf } from "../dom/text.ts";
import { shellOf } from "../naming/faces.ts";
import { nameOf } from "../naming/names.ts";
import { idOf } from "../naming/refs.ts";
import { LABELLED_ROLES } from "../naming/roles.ts";
import { checkedOf, isDisabled } from "../naming/states.ts";
import { optionText, shownValue } from "../naming/values.ts";
import { clip, quote, refMark, tidy } from "../text/strings.ts";
import { swatchColour } from "./pictures.ts";

const MAX_OPTIONS_SHOWN = 20;

export function controlLine(el: Element, role: string): string {
  const name = nameOf(el, role);
  const words = [refMark(idOf(el, role, name)), role];
  if (name) words.push(quote(name));
  words.push(...contentWords(el, role, name), ...stateWords(el, role));
  const colour = name ? "" : swatchColour(el);
  if (colour) words.push(`colour=${colour}`);
  const hint = name ? "" : authorsName(el);
  if (hint) words.push(`hint=${quote(clip(hint, 40))}`);
  return words.join(" ");
}

function contentWords(el: Element, role: string, name: string): string[] {
  const words = [];
  if (el instanceof HTMLInputElement && role === "textbox" && el.type !== "text") words.push(`type=${el.type}`);
  const value = LABELLED_ROLES.has(role) && role !== "canvas" ? shownValue(el) : "";
  const placeholder = value ? "" : placeholderOf(el);
  if (value) words.push(`value=${quote(clip(value, 500))}`);
  if (placeholder && placeholder !== name) words.push(`placeholder=${quote(clip(placeholder, 80))}`);
  if (el instanceof HTMLSelectElement) words.push(`options=(${optionList(el)})`);
  return words;
}

function placeholderOf(el: Element): string {
  const shell = shellOf(el);
  return tidy(el.getAttribute("placeholder")) || (shell === el ? "" : textOf(shell, 80));
}

function optionList(select: HTMLSelectElement): string {
  const shown = [...select.options].slice(0, MAX_OPTIONS_SHOWN);
  const list = shown.map((option) => quote(optionText(option)));
  if (select.length > shown.length) list.push(`${select.length - shown.length} more`);
  return list.join(", ");
}

function stateWords(el: Element, role: string): string[] {
  const words = [];
  const checked = checkedOf(el);
  if (checked === "mixed") words.push("mixed");
  if (checked === true) words.push("checked");
  if (checked === false) words.push("unchecked");
  const expanded =
    el.localName === "summary" ? String(el.parentElement?.hasAttribute("open")) : el.getAttribute("aria-expanded");
  if (expanded === "true") words.push("expanded");
  if (expanded === "false" && role !== "combobox") words.push("collapsed");
  if (el.matches("[aria-selected=true]")) words.push("selected");
  if (el.matches(CURRENT)) words.push("current");
  if (el.matches("[required],[aria-required=true]")) words.push("required");
  if (el.matches("[aria-invalid=true],:user-invalid")) words.push("invalid");
  if (role !== "combobox" && el.matches(READ_ONLY)) words.push("readonly");
  if (isDisabled(el)) words.push("disabled");
  return words;
}

/** A control with no words can be told from its neighbours only by what its author called it. */
function authorsName(el: Element): string {
  const neighbours = [el.previousElementSibling, el.nextElementSibling];
  const ownClasses = [...el.classList].filter((one) => !neighbours.some((other) => other?.classList.contains(one)));
  return tidy(el.getAttribute("id") || el.getAttribute("name") || ownClasses.join(" ") || el.getAttribute("class"));
}
