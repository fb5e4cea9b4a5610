// An element as the driver and its messages know it.

import { Refusal } from "../refusal.ts";
import { clip, quote, refMark, tidy } from "../text/strings.ts";
import { isShown } from "./faces.ts";
import { nameOf } from "./names.ts";
import { elementOf, idOf, knownAs, meansTheSame } from "./refs.ts";
import { roleOf, takesText } from "./roles.ts";
import { isDisabled, looksDisabled } from "./states.ts";

export interface Described {
  id: number;
  role: string;
  name: string;
  disabled: boolean;
  /** It is drawn as if it were disabled. */
  dimmed: boolean;
  takesText: boolean;
}

const MAX_MENTION_LENGTH = 60;

export function describe(el: Element): Described {
  const role = roleOf(el);
  const name = nameOf(el, role);
  return {
    id: idOf(el, role, name),
    role,
    name,
    disabled: isDisabled(el),
    dimmed: looksDisabled(el),
    takesText: takesText(el),
  };
}

/** The element as a message names it. */
export function mention(el: Element): string {
  const { id, role, name } = describe(el);
  const hasTellingRole = role !== "generic" && role !== "clickable";
  const kind = hasTellingRole ? role : `<${clip(tidy(shortSelector(el)), MAX_MENTION_LENGTH)}>`;
  const words = [refMark(id), kind];
  if (name) words.push(quote(clip(name, MAX_MENTION_LENGTH)));
  return words.join(" ");
}

function shortSelector(el: Element): string {
  const id = el.getAttribute("id");
  if (id) return `${el.localName}#${id}`;
  return el.classList.length ? `${el.localName}.${el.classList[0]}` : el.localName;
}

/** The element, if it still means what it did. */
export function unchangedElement(id: number): Element {
  const el = elementOf(id);
  const was = knownAs(id);
  const role = roleOf(el);
  if (!was || !isShown(el) || meansTheSame(was, el, role, nameOf(el, role))) return el;
  const row = was.row.length ? ` in the row ${quote(was.row.join(" "))}` : "";
  throw new Refusal(
    "STALE_REF",
    `what was ${was.role} ${quote(was.name)}${row} has changed, and is now ${mention(el)}; take a new snapshot`,
  );
}
