// Tries a chore that has been shown, and saves it.

import { all, byId } from "./dom.js";
import { putSchedule } from "./flow_form.js";
import { edits, takeEdits } from "./lesson.js";
import { ask, fresh, press, showError } from "./ops.js";

const POLL_MS = 700;
const form = /** @type {HTMLFormElement} */ (byId("save"));

/** The flow, once every change to its steps has arrived. */
async function flow() {
  await edits();
  const written = byId("lesson").dataset.flow;
  if (!written) throw new Error(byId("try").dataset.faulty);
  return JSON.parse(written);
}

/** @param {{submits?: boolean, steps?: object[]}} step @returns {boolean} */
const submits = (step) => Boolean(step.submits || step.steps?.some(submits));

function secrets() {
  const fields = /** @type {HTMLInputElement[]} */ (all("[data-secret]"));
  const empty = fields.find((field) => !field.value);
  empty?.focus();
  if (empty) throw new Error(byId("try").dataset.secretless);
  return Object.fromEntries(fields.map((field) => [field.dataset.secret, field.value]));
}

async function tryOut() {
  const own = await flow();
  byId("error").hidden = true;
  const { runId } = await ask({
    op: "run",
    timeoutMs: 500,
    inputs: secrets(),
    flow: { ...own, onStuck: "fail" },
    dryRun: submits(own),
  });
  for (let isOver = false; !isOver; await new Promise((resolve) => setTimeout(resolve, POLL_MS))) {
    const page = await fresh(`../runs/${runId}${location.search}`);
    const run = page?.querySelector(".timeline");
    isOver = run?.getAttribute("data-live") === "over";
    run?.removeAttribute("data-live");
    // A try is made anew, and is never retried. Its timeline is wanted where it has failed.
    for (const part of run?.querySelectorAll('[data-op="run.retry"], details:has(summary code):not(#failed)') ?? [])
      part.remove();
    run?.querySelector("h1")?.replaceWith(run.querySelector("h1 .pill") ?? "");
    if (run && !run.isEqualNode(byId("tried").firstElementChild)) byId("tried").replaceChildren(run);
  }
}

/** @param {boolean} schedules */
async function save(schedules) {
  const { name = "", link } = form.dataset;
  const own = await flow();
  const inputs = schedules ? secrets() : null;
  await ask({ op: "flow.put", name, flow: own });
  if (inputs) await putSchedule(name, inputs);
  return { link };
}

takeEdits(showError);
byId("try").addEventListener("click", async () => {
  byId("try").toggleAttribute("disabled", true);
  await tryOut().catch(showError);
  byId("try").toggleAttribute("disabled", false);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const button = /** @type {HTMLButtonElement} */ (event.submitter);
  if (!form.dataset.confirm || confirm(form.dataset.confirm)) press(button, () => save(button.value === "schedule"));
});
