// Why the browser has kept a form from being sent. It says so only in a bubble that no snapshot shows.

import { mention } from "../naming/describe.ts";
import { isSecret } from "../naming/secrets.ts";
import { formOwnerOf, isSubmitButton } from "../reach/forms.ts";
import { clip, tidy } from "../text/strings.ts";

const MAX_WARNINGS = 5;
const warnings: string[] = [];

/** The click or key that is about to make the browser check a form, and that form. */
let submitting: { event: Event; form: HTMLFormElement } | null = null;

export function noteSubmitting(event: Event): void {
  const path = event.composedPath().filter((part) => part instanceof Element);
  const isEnter = event instanceof KeyboardEvent && event.key === "Enter";
  const control = isEnter ? path[0] : path.find(isSubmitButton);
  const form = control && formOwnerOf(control);
  submitting = form && !form.noValidate && !control.hasAttribute("formnovalidate") ? { event, form } : null;
}

/** A script that only asks whether a field is valid raises the same event, and stops nothing. */
function stopsForm(field: Element): boolean {
  if (!submitting || submitting.form !== formOwnerOf(field)) return false;
  return submitting.event.eventPhase === Event.NONE && !submitting.event.defaultPrevented;
}

export function noteInvalidField({ target }: Event): void {
  if (target instanceof Element && !stopsForm(target)) return;
  if (!(target instanceof Element && "validationMessage" in target) || warnings.length >= MAX_WARNINGS) return;
  // The browser's message may quote the value.
  const why = isSecret(target) ? "" : `: ${clip(tidy(String(target.validationMessage)), 200)}`;
  warnings.push(`the form is not valid, so the browser does not send it; see ${mention(target)}${why}`);
}

/** The warnings since this was last called. */
export function takeValidationWarnings(): string[] {
  submitting = null;
  return warnings.splice(0);
}
