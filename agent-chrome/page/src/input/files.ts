import { elementOf } from "../naming/refs.ts";
import { isDisabled } from "../naming/states.ts";

/** What a file field takes; null for any other element. */
export function fileField(id: number): { many: boolean; disabled: boolean } | null {
  const el = elementOf(id);
  if (!(el instanceof HTMLInputElement) || el.type !== "file") return null;
  return { many: el.multiple, disabled: isDisabled(el) };
}
