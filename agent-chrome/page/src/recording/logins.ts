// Tells a login's page from the pages of the work.

import { attributesOf } from "../dom/text.ts";
import { queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { fieldNames, nameOf } from "../naming/names.ts";
import { takesText } from "../naming/roles.ts";
import { isSecret } from "../naming/secrets.ts";
import { formOrDialogOf, membersOf } from "../reach/forms.ts";
import { squash } from "../text/strings.ts";
import { LOGS_IN, USER_FIELD } from "../words/intents.ts";

/** A company, a user, a password, a captcha and a code. */
const MAX_FIELDS = 5;

/** Whether `el` belongs to a form that asks for a secret or for an account, and for little else. */
export function isInLogin(el: Element): boolean {
  const form = formOrDialogOf(el);
  const members = membersOf(form).filter(isVisible);
  const fields = members.filter(takesText);
  if (!fields.length || fields.length > MAX_FIELDS) return false;
  const buttons = [
    ...members.filter((member) => !takesText(member)),
    ...(form ? form.querySelectorAll("a") : queryAll("a")),
  ];
  const saysLogin =
    LOGS_IN.test(squash(document.title + location.pathname + location.hash)) ||
    buttons.some((button) => LOGS_IN.test(squash(nameOf(button))));
  const secrets = fields.filter(isSecret);
  if (saysLogin) return secrets.length > 0 || (fields.length < 3 && fields.some(takesAccount));
  return fields.length < 4 && secrets.length === 1 && fields.some(takesAccount);
}

function takesAccount(field: Element): boolean {
  const names = [...attributesOf(field, ["name", "id", "autocomplete"]), ...fieldNames(field)];
  return !isSecret(field) && USER_FIELD.test(squash(names.join()));
}
