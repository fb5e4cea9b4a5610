// What using an element could set off, for the policy's rules.

import { FIELDS } from "../dom/selectors.ts";
import { attributesOf, textOf } from "../dom/text.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { captions } from "../finding/captions.ts";
import { isAimedAtBareSpot } from "../input/spots.ts";
import { unchangedElement } from "../naming/describe.ts";
import { isShown } from "../naming/faces.ts";
import { nameOf } from "../naming/names.ts";
import { isUsable, LABELLED_ROLES, roleOf } from "../naming/roles.ts";
import { fieldBehind } from "../naming/stand-ins.ts";
import { checkedOf } from "../naming/states.ts";
import { rawValue, shownValue } from "../naming/values.ts";
import { digestOf } from "../text/digest.ts";
import { clip, tidy } from "../text/strings.ts";
import { isSecret } from "../naming/secrets.ts";
import { type Context, contextOf } from "./context.ts";
import { formOrDialogOf, isInForm, isSubmitButton, membersOf } from "./forms.ts";
import { clickLoads, enterLoads, isPlainLink } from "./loads.ts";
import { openerRowOf } from "./openers.ts";

interface Reach extends Context {
  /** The names of what a click could activate. */
  clicks: string[];
  /** The names of what Enter could activate. */
  submits: string[];
  loads: string[];
  enterLoads: string[];
  inForm: boolean;
  plainLink: boolean;
  showsValue: boolean;
  openedFrom: string | null;
  /** The visible fields, each as its name and value, for a person to check. */
  form: [string, string][];
  /** Changes when what would be sent changes. */
  digest: string;
}

const MAX_INNER_ELEMENTS = 5000;
const MAX_FIELDS_SHOWN = 40;

export function reachOf(id: number): Reach {
  const el = unchangedElement(id);
  const form = formOrDialogOf(el);
  const members = membersOf(form);
  const buttons = members.filter((member) => roleOf(member) === "button");
  const fields = members.filter((member) => roleOf(member) !== "button");
  const clicked = activatedByClick(el);
  const entered = activatedByEnter(el, form, buttons);
  return {
    clicks: clicked.flatMap(wordingsOf),
    submits: entered.flatMap(wordingsOf),
    loads: clickLoads(clicked),
    enterLoads: enterLoads(el, members),
    inForm: isInForm(el),
    plainLink: isPlainLink(el),
    showsValue: el.matches("input,textarea,[contenteditable]") && !isSecret(el),
    openedFrom: openerRowOf(el),
    form: fields.filter(isShown).slice(0, MAX_FIELDS_SHOWN).map(nameAndValue),
    digest: digestOfRequest([...clicked, ...entered.filter(isSubmitButton)], form, fields),
    ...contextOf(el),
  };
}

/** A click bubbles up, and passes from a label to its control. One on a plain box may land on anything in it. */
function activatedByClick(el: Element): Element[] {
  const path = selfAndAncestors(el);
  const labels = path.filter((part) => part instanceof HTMLLabelElement);
  const labelled = labels.flatMap((label) => label.control ?? []);
  const inner = isUsable(el) || isAimedAtBareSpot(el) ? [] : [...el.querySelectorAll("*")].slice(0, MAX_INNER_ELEMENTS);
  const own = isAimedAtBareSpot(el) ? [] : [el, fieldBehind(el) ?? []].flat();
  return [...own, ...path.filter(isUsable), ...labelled, ...inner.filter(isUsable)];
}

function activatedByEnter(el: Element, form: Element | null, buttons: Element[]): Element[] {
  if (!el.matches(FIELDS)) return [];
  const submit = form instanceof HTMLFormElement ? buttons.find(isSubmitButton) : undefined;
  if (submit) return [submit];
  // With no submit button, a script decides what Enter does: any button near the field may be meant.
  for (const box of selfAndAncestors(el)) {
    const near = buttons.filter((button) => box.contains(button));
    if (near.length) return near;
  }
  return [];
}

/** A control's name, and the text that it shows, which a stated name may hide. */
function wordingsOf(el: Element): string[] {
  const showsCaption = isUsable(el) && !LABELLED_ROLES.has(roleOf(el));
  return [nameOf(el), showsCaption ? textOf(el, 600) : "", captions.get(el) ?? ""].filter(Boolean);
}

function nameAndValue(field: Element): [string, string] {
  const checked = checkedOf(field);
  const value = checked === null ? shownValue(field) : String(checked);
  return [nameOf(field) || tidy(field.getAttribute("name")), clip(value, 200)];
}

function digestOfRequest(activated: Element[], form: Element | null, fields: Element[]): string {
  const controls = activated.map((el) => attributesOf(el, ["href", "formaction", "formmethod", "name", "value"]));
  const values = fields.map((field) => [field.getAttribute("name"), sentValue(field), checkedOf(field)]);
  return digestOf(JSON.stringify([location.href, attributesOf(form, ["action", "method"]), controls, values]));
}

function sentValue(field: Element): string | string[] {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map((option) => option.value);
  return rawValue(field);
}
