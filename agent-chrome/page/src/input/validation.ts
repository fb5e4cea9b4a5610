// Why the browser has kept a form from being sent. It says so only in a bubble that no snapshot shows.

import { mention } from "../naming/describe.ts";
import { isSecret } from "../naming/secrets.ts";
import { clip, tidy } from "../text/strings.ts";

const MAX_WARNINGS = 5;
const warnings: string[] = [];

export function noteInvalidField({ target }: Event): void {
  if (!(target instanceof Element && "validationMessage" in target) || warnings.length >= MAX_WARNINGS) return;
  // The browser's message may quote the value.
  const why = isSecret(target) ? "" : `: ${clip(tidy(String(target.validationMessage)), 200)}`;
  warnings.push(`the form is not valid, so the browser does not send it; see ${mention(target)}${why}`);
}

/** The warnings since this was last called. */
export function takeValidationWarnings(): string[] {
  return warnings.splice(0);
}
