// The form that a control belongs to, and what it would send.

import { isWithin, queryAll, selfAndAncestors } from "../dom/tree.ts";

/** The form that the browser would send for this control. */
export function formOwnerOf(el: Element): HTMLFormElement | null {
  const { form } = el as HTMLInputElement;
  return form instanceof HTMLFormElement ? form : null;
}

/** The control's form, or the dialog that serves as one. */
export function formOrDialogOf(el: Element): Element | null {
  return (
    formOwnerOf(el) ??
    selfAndAncestors(el).find((part) => part.matches("form,dialog,[role=form],[role=dialog]")) ??
    null
  );
}

export function isInForm(el: Element): boolean {
  return formOwnerOf(el) !== null || selfAndAncestors(el).some((part) => part instanceof HTMLFormElement);
}

/** The fields and buttons of a form, hidden ones too. With no form, those of the whole frame. */
export function membersOf(form: Element | null): Element[] {
  const all = queryAll("input,select,textarea,button,[role=button],[contenteditable]");
  return form ? all.filter((el) => formOwnerOf(el) === form || isWithin(el, form)) : all;
}

export function isSubmitButton(el: Element): boolean {
  return (el instanceof HTMLButtonElement || el instanceof HTMLInputElement) && /^(submit|image)$/.test(el.type);
}
