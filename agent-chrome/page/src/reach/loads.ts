// The addresses that using an element would load. Only http(s) counts.

import { roleOf, usableAround } from "../naming/roles.ts";
import { formOwnerOf, isSubmitButton } from "./forms.ts";

function webAddress(address: string | null): string | null {
  if (address === null) return null;
  try {
    const url = new URL(address, document.baseURI);
    return /^https?:$/.test(url.protocol) ? url.href : null;
  } catch {
    return null;
  }
}

/** Where a form is sent. Attributes are read, since a field named "action" hides the form's own property. */
function actionOf(form: HTMLFormElement, submitter: Element | undefined): string | null {
  const method = submitter?.getAttribute("formmethod") ?? form.getAttribute("method");
  if (method?.toLowerCase() === "dialog") return null;
  const action = submitter?.getAttribute("formaction") ?? form.getAttribute("action");
  return webAddress(action || location.href);
}

function addressLoadedBy(el: Element): string | null {
  if (el.matches("a,area")) return webAddress(el.getAttribute("href"));
  const form = isSubmitButton(el) ? formOwnerOf(el) : null;
  return form && actionOf(form, el);
}

/** What a click that activates these elements would load. */
export function clickLoads(activated: Element[]): string[] {
  const addresses = activated.map(addressLoadedBy).filter((address) => address !== null);
  return [...new Set(addresses)];
}

/** What Enter in a field would load. `members` are those of its form. */
export function enterLoads(el: Element, members: Element[]): string[] {
  const form = formOwnerOf(el);
  if (!form || !el.matches("input,select")) return [];
  if (roleOf(el) === "button") return clickLoads([el]);
  const defaultButton = members.find((member) => isSubmitButton(member) && formOwnerOf(member) === form);
  const action = actionOf(form, defaultButton);
  return action ? [action] : [];
}

/** Whether it is a link that, as far as its markup says, does nothing but lead to another page. */
export function isPlainLink(el: Element): boolean {
  const link = usableAround(el);
  if (link.localName !== "a" || link.hasAttribute("onclick")) return false;
  const address = webAddress(link.getAttribute("href"));
  return address !== null && withoutFragment(address) !== withoutFragment(location.href);
}

function withoutFragment(address: string): string {
  return address.split("#")[0];
}
