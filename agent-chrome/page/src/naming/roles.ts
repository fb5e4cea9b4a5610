// What kind of thing an element is to a person.

import { CONTROLS } from "../dom/selectors.ts";
import { parentOf, selfAndAncestors } from "../dom/tree.ts";

/** Roles that are named by a label, never by their content. */
export const LABELLED_ROLES: ReadonlySet<string> = new Set([
  "textbox",
  "searchbox",
  "combobox",
  "listbox",
  "slider",
  "spinbutton",
  "file",
  "canvas",
]);
export const CHECKED_ROLES: ReadonlySet<string> = new Set([
  "checkbox",
  "radio",
  "switch",
  "menuitemcheckbox",
  "menuitemradio",
]);
/** Roles that get a ref in a snapshot. */
export const USABLE_ROLES: ReadonlySet<string> = new Set([
  ...LABELLED_ROLES,
  ...CHECKED_ROLES,
  "button",
  "link",
  "option",
  "tab",
  "menuitem",
  "treeitem",
  "clickable",
  "draggable",
]);

const INPUT_ROLES: Record<string, string | undefined> = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
  file: "file",
};

const TAG_ROLES: Record<string, string> = {
  button: "button",
  summary: "button",
  textarea: "textbox",
  option: "option",
  canvas: "canvas",
  img: "img",
  table: "table",
  tr: "row",
  td: "cell",
  th: "columnheader",
  ul: "list",
  ol: "list",
  li: "listitem",
  form: "form",
  dialog: "dialog",
  nav: "navigation",
  main: "main",
  fieldset: "group",
  iframe: "frame",
  frame: "frame",
  h1: "heading",
  h2: "heading",
  h3: "heading",
  h4: "heading",
  h5: "heading",
  h6: "heading",
};

/** Past these sizes, an element with a listener is a container and not a button. */
const MAX_BUTTON_ELEMENTS = 30;
const MAX_BUTTON_TEXT = 600;
/** A control's icon or text lies no deeper in it than this. */
const MAX_CONTROL_DEPTH = 6;

const listening = new WeakSet<Element>();

/** Takes an element that has a mouse listener, which only the driver can see. */
export function addListening(el: Element): void {
  listening.add(el);
}

export function hasClickListener(el: Element): boolean {
  return listening.has(el) || el.hasAttribute("onclick");
}

export function roleOfTag(el: Element): string | undefined {
  return Object.hasOwn(TAG_ROLES, el.localName) ? TAG_ROLES[el.localName] : undefined;
}

export function roleOf(el: Element): string {
  const stated = el.getAttribute("role")?.trim().split(/\s/)[0].toLowerCase() ?? "";
  if (USABLE_ROLES.has(stated)) return stated;
  if (el instanceof HTMLInputElement) return INPUT_ROLES[el.type] ?? "textbox";
  if (el instanceof HTMLSelectElement) return el.multiple || el.size > 1 ? "listbox" : "combobox";
  if (el.matches("a[href],area[href]")) return "link";
  if (isEditable(el) && !el.parentElement?.isContentEditable) return "textbox";
  const role = /^[a-z]{1,20}$/.test(stated) ? stated : (roleOfTag(el) ?? "generic");
  if (USABLE_ROLES.has(role) || role === "row" || !invitesClick(el)) return role;
  return isDraggable(el) ? "draggable" : "clickable";
}

export function isEditable(el: Element): boolean {
  return el instanceof HTMLElement && el.isContentEditable;
}

function isDraggable(el: Element): boolean {
  return el.getAttribute("draggable") === "true";
}

/** Whether an element with no role of its own is used like a button. */
function invitesClick(el: Element): boolean {
  if (el.matches("html,body,form,table,tbody,iframe,frame")) return false;
  if (el instanceof HTMLLabelElement && el.control) return false;
  if (!hasHandler(el) && !isDraggable(el) && !isItemOfListeningList(el)) return false;
  if (isListOfItems(el)) return false;

  // A listener on a container serves the things inside it.
  const inner = el.querySelectorAll("*");
  if (inner.length > MAX_BUTTON_ELEMENTS || el.textContent.length > MAX_BUTTON_TEXT) return false;
  if (el.querySelector(`${CONTROLS},iframe`)) return false;
  // But a row that shows a hand and has a listener is used itself, beside the icons in it.
  const isUsedItself = listening.has(el) && getComputedStyle(el).cursor === "pointer";
  for (const child of inner) {
    if (USABLE_ROLES.has(child.getAttribute("role") ?? "")) return false;
    if (!isUsedItself && (listening.has(child) || isHandle(child))) return false;
  }
  return true;
}

/** A list's listener serves its items, each of which means something else. */
function isListOfItems(el: Element): boolean {
  return el.matches("ul,ol,menu") && el.childElementCount > 1;
}

function isItemOfListeningList(el: Element): boolean {
  const list = el.parentElement;
  return el.localName === "li" && list !== null && isListOfItems(list) && hasHandler(list);
}

/** An empty thing that takes the focus, such as a slider's handle. */
function isHandle(el: Element): boolean {
  return el.getAttribute("tabindex") === "0" && !el.hasChildNodes();
}

/** Whether the element shows a sign of answering a click. */
export function hasHandler(el: Element): boolean {
  if (hasClickListener(el) || isHandle(el)) return true;
  const style = getComputedStyle(el);
  if (style.cursor !== "pointer") return false;
  // The cursor is inherited, so it counts only where it begins.
  const parent = parentOf(el);
  const isIcon = !el.hasChildNodes() && style.content.startsWith("url");
  return !parent || isIcon || getComputedStyle(parent).cursor !== "pointer";
}

export function isUsable(el: Element): boolean {
  return USABLE_ROLES.has(roleOf(el));
}

/** The usable element that `el` is a part of, or `el`. */
export function usableAround(el: Element): Element {
  return selfAndAncestors(el, MAX_CONTROL_DEPTH).find(isUsable) ?? el;
}

export function isPartOfUsable(el: Element): boolean {
  return isUsable(usableAround(el));
}

export function takesText(el: Element): el is HTMLInputElement | HTMLTextAreaElement {
  if (el instanceof HTMLTextAreaElement) return true;
  return el instanceof HTMLInputElement && !/^(button|checkbox|radio|file)$/.test(INPUT_ROLES[el.type] ?? "");
}
