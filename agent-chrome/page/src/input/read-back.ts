// Checks that a field holds what was typed.

import { queryAll } from "../dom/tree.ts";
import { mention } from "../naming/describe.ts";
import { nameOf } from "../naming/names.ts";
import { knownAs, lastElementOf } from "../naming/refs.ts";
import { takesText } from "../naming/roles.ts";
import { isPassword, isSecret, passwordFields } from "../naming/secrets.ts";
import { rawValue } from "../naming/values.ts";
import { Refusal } from "../refusal.ts";
import { keepsValue } from "../text/formatting.ts";
import { clip } from "../text/strings.ts";
import { droppedStart, type DroppedStart } from "./ranges.ts";

export interface Held {
  /** Null for a secret. */
  value: string | null;
  dropped: DroppedStart | null;
}

/** What the field holds now, unless it is a secret. */
export function readBack(id: number, typed: string): Held {
  const filled = lastElementOf(id);
  const el = filled && successorOf(filled, knownAs(id)?.name ?? "");
  if (!el) throw new Refusal("STALE_REF", "the field was removed before it could be read back");
  const held = rawValue(el);
  const secret = isSecret(el);
  const isKept = isPassword(el) ? held === typed : keepsValue(typed, held);
  if (isKept) return { value: secret ? null : held, dropped: droppedStart(filled) };

  const holds = secret
    ? "does not hold what was typed"
    : `holds ${JSON.stringify(clip(held, 500))}, not what was typed`;
  const isTooLong = takesText(el) && el.maxLength >= 0 && typed.length > el.maxLength;
  const limit = isTooLong ? `; it takes ${el.maxLength} characters` : "";
  throw new Refusal("VALUE_REJECTED", `${mention(el)} ${holds}${limit}`);
}

/** The field, or the one that a redrawn form has put in its place. */
function successorOf(field: Element, name: string): Element | undefined {
  if (field.isConnected) return field;
  const twins = queryAll(CSS.escape(field.localName)).filter(
    (other) => hasSameIdAndName(field, other) && nameOf(other) === name,
  );
  if (twins.length !== 1) return undefined;
  if (passwordFields.has(field)) passwordFields.add(twins[0]);
  return twins[0];
}

function hasSameIdAndName(a: Element, b: Element): boolean {
  return a.getAttribute("id") === b.getAttribute("id") && a.getAttribute("name") === b.getAttribute("name");
}
