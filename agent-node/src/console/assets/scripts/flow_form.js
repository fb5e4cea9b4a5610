// Runs or schedules a flow with the inputs of its form.

import { inputById } from "./dom.js";
import { ask, press } from "./ops.js";

/** In base 64 it is well within a request's size. */
const PIECE_BYTES = 512 * 1024;

/** @param {Blob} piece @returns {Promise<string>} */
function base64Of(piece) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(piece);
  });
}

/** Returns its id. @param {File} file */
async function upload(file) {
  let artifactId;
  for (let from = 0; from < file.size || !from; from += PIECE_BYTES) {
    const base64 = await base64Of(file.slice(from, from + PIECE_BYTES));
    const put = await ask({ op: "artifact.put", base64, ...(artifactId ? { artifactId } : { name: file.name }) });
    artifactId = put.artifact?.artifactId;
  }
  return artifactId;
}

/** An input that is empty, and has no default, is not sent. @param {HTMLFormElement} form */
async function inputsOf(form) {
  /** @type {Record<string, unknown>[]} */
  const [inputs, inputFiles] = [{}, {}];
  for (const row of /** @type {NodeListOf<HTMLElement>} */ (form.querySelectorAll("[data-input]"))) {
    const [text, chooser] = row.querySelectorAll("input");
    const name = row.dataset.input ?? "";
    if (chooser?.files?.length) ("file" in row.dataset ? inputs : inputFiles)[name] = await upload(chooser.files[0]);
    else if (text.value || text.defaultValue)
      inputs[name] = "json" in row.dataset ? JSON.parse(text.value) : text.value;
  }
  return { inputs, inputFiles };
}

/** @param {HTMLFormElement} form */
async function schedule(form) {
  const { inputs, inputFiles } = await inputsOf(form);
  // A schedule keeps its inputs, where a file would be pruned.
  for (const [name, artifactId] of Object.entries(inputFiles))
    inputs[name] = (await ask({ op: "table.read", artifactId })).records;
  return putSchedule(form.dataset.flow ?? "", inputs);
}

/** At the day and time that the page's form has. @param {string} flow @param {object} inputs */
export function putSchedule(flow, inputs) {
  const [hour, minute] = inputById("time").value.split(":").map(Number);
  const cron = `${minute} ${hour} ${inputById("days").value}`;
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return ask({ op: "schedule.put", name: flow, flow, cron, timeZone, inputs });
}

/** @param {HTMLFormElement} form @param {boolean} dryRun */
async function run(form, dryRun) {
  const { flow, version } = form.dataset;
  const asOf = inputById("as-of").value || undefined;
  return ask({ op: "run", timeoutMs: 500, flow, version: Number(version), asOf, dryRun, ...(await inputsOf(form)) });
}

/** @param {HTMLFormElement} form */
export function takeFlowForm(form) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const button = /** @type {HTMLButtonElement} */ (event.submitter);
    if (button.dataset.confirm && !confirm(button.dataset.confirm)) return;
    press(button, () => (button.value === "schedule" ? schedule(form) : run(form, button.value === "try")));
  });
}
