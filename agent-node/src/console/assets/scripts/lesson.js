// The list of a lesson's steps: draws it anew, and sends the person's changes.

import { all, byId, route } from "./dom.js";

/** Changes and drawings go one after the other. @type {Promise<unknown>} */
let queue = Promise.resolve();
/** @type {(error: unknown) => void} */
let complain = () => {};

export const edits = () => queue;

async function draw() {
  const response = await fetch(route("steps"));
  if (!response.ok) return;
  const steps = byId("steps");
  const unfolded = all("#steps details[open]").map((details) => details.closest("li")?.dataset.id);
  const focused = /** @type {HTMLElement | null} */ (steps.querySelector(":focus"));
  const count = all("#steps li").length;
  steps.innerHTML = await response.text();
  for (const details of all("#steps details"))
    details.toggleAttribute("open", unfolded.includes(details.closest("li")?.dataset.id));
  const own = `[data-id="${focused?.closest("li")?.dataset.id}"] [data-edit="${focused?.dataset.edit}"]`;
  if (focused) all(`#steps ${own}`)[0]?.focus();
  if (all("#steps li").length > count) steps.scrollTop = steps.scrollHeight;
  document.getElementById("end-loop")?.toggleAttribute("hidden", !("inLoop" in byId("lesson").dataset));
}

export function showSteps() {
  queue = queue.then(draw).catch(complain);
}

/** Returns what the node has answered. @param {string} name @param {object} body @returns {Promise<{pointed?: string} | void>} */
export function change(name, body) {
  const send = async () => {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(route(name), { method: "POST", headers, body: JSON.stringify(body) });
    const answer = await response.json();
    if (!response.ok || answer.error) throw new Error(answer.error ?? `HTTP ${response.status}`);
    return answer;
  };
  const sending = queue.then(send).catch(complain);
  queue = sending;
  if (document.getElementById("steps")) showSteps();
  return sending;
}

/** @param {Event} event */
function edited({ target, type: kind }) {
  const control = /** @type {HTMLInputElement} */ (target);
  const type = control.dataset?.edit;
  if (!type || (kind === "click") !== (type === "delete")) return;
  const { value, checked } = control;
  const keys = {
    value: { value },
    input: { name: value },
    offer: { template: value || null },
    submits: { submits: checked },
  };
  change("steps", { type, id: Number(control.closest("li")?.dataset.id), ...keys[/** @type {"value"} */ (type)] });
}

/** @param {(error: unknown) => void} onError */
export function takeEdits(onError) {
  complain = onError;
  for (const type of ["click", "change"]) document.getElementById("steps")?.addEventListener(type, edited);
}
