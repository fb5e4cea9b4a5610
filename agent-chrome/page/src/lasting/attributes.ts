// Selectors made of what a page's author has written, and never of what a framework has generated.

import { queryAll } from "../dom/tree.ts";

/** These say which element it is. The rest of them only describe it. */
export const IDENTITIES = ["data-testid", "data-test", "name", "href"];
const ATTRIBUTES = ["data-testid", "data-test", "name", "id", "href", "placeholder", "title", "alt"];
const STATE_CLASS =
  /^(is|has|ng|js)-|active|hover|focus|open|select(ed)$|checked|disabled|current|valid|empty|dirty|filled|error/i;
const MAX_VALUE_LENGTH = 100;

function looksGenerated(word: string): boolean {
  // ASP.NET numbers its containers the same way at each visit.
  const own = word.replace(/ctl\d\d/g, "");
  const changesOfCase = own.match(/[a-z][A-Z]/g)?.length ?? 0;
  return /[\d:«]/.test(own) || /[b-df-hj-np-tv-xz]{6}/.test(own) || changesOfCase > own.length / 4;
}

function lasts(attribute: string, value: string): boolean {
  if (value.length > MAX_VALUE_LENGTH) return false;
  if (attribute === "id") return !looksGenerated(value);
  if (attribute === "href") return !/\d|^#$|^javascript:/.test(value);
  return !/\d{3}|^[«:]/.test(value);
}

export function attributeSelector(el: Element, attribute: string): string | null {
  const value = el.getAttribute(attribute);
  if (!value || !lasts(attribute, value)) return null;
  return `${el.localName}[${attribute}="${value.replace(/["\\]/g, "\\$&").replace(/\n/g, "\\a ")}"]`;
}

export function attributeSelectors(el: Element): string[] {
  const selectors = ATTRIBUTES.flatMap((attribute) => attributeSelector(el, attribute) ?? []);
  // The buttons of one group differ only in their values.
  const [name, value] = [attributeSelector(el, "name"), attributeSelector(el, "value")];
  const isOneOfGroup = el.matches("button,[type=radio],[type=checkbox]") && name && value;
  return isOneOfGroup ? [...selectors, name + value.slice(el.localName.length)] : selectors;
}

/** Selectors by how it looks: each class, and its type. */
export function lookSelectors(el: Element): string[] {
  const classes = [...el.classList].filter((name) => !looksGenerated(name) && !STATE_CLASS.test(name));
  const type = attributeSelector(el, "type");
  return [...classes.map((name) => `${el.localName}.${CSS.escape(name)}`), ...(type ? [type] : [])];
}

export function matchesOnly(selector: string, el: Element): boolean {
  const all = queryAll(selector);
  return all.length === 1 && all[0] === el;
}
