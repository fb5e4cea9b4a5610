// Begins a new chore, having allowed its host if the operator says so.

import { byId, inputById } from "./dom.js";
import { changeHost, post, press } from "./ops.js";

const form = /** @type {HTMLFormElement} */ (byId("teach"));
const allow = inputById("allow");

async function begin() {
  const given = new FormData(form);
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const response = await post("teach", {
    name: given.get("name"),
    address: given.get("address"),
    headed: given.has("headed"),
    timeZone,
  });
  const { link, error, host } = await response.json();
  allow.hidden = !host;
  allow.value = host ?? "";
  if (!link) throw new Error(error);
  return { link };
}

form.addEventListener("input", () => (allow.hidden = true));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const button = /** @type {HTMLElement} */ (event.submitter);
  press(button, () => (button === allow ? changeHost(allow.value, true).then(begin) : begin()));
});
