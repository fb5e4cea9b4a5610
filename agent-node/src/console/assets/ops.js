// Sends requests to the node, as the viewer.

import { byId } from "./dom.js";

/** @typedef {{runId?: string, artifact?: {artifactId: string}, records?: object[]}} Result */

const root = new URL("..", import.meta.url);

/** @param {string} path @param {object} body */
export function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return fetch(new URL(`console/${path}`, root), { method: "POST", headers, body: JSON.stringify(body) });
}

/** A run that has failed is no failure of the request. @param {object} request @returns {Promise<Result>} */
export async function ask(request) {
  const response = await post("op", request);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const { success, result, errorMessage } = await response.json();
  if (!success && !result?.runId) throw new Error(errorMessage);
  return result;
}

/** Does `work`, and then shows its run, the page anew, or its error. @param {HTMLElement} button @param {() => Promise<Result>} work */
export async function press(button, work) {
  button.toggleAttribute("disabled", true);
  try {
    const { runId } = await work();
    const run = new URL(`console/runs/${runId}`, root);
    run.searchParams.set("lang", document.documentElement.lang.slice(0, 2));
    if (runId) location.assign(run);
    else location.reload();
  } catch (error) {
    byId("error").hidden = false;
    byId("error").textContent =
      error instanceof TypeError ? byId("lost").textContent : String(error instanceof Error && error.message);
    byId("error").focus();
    button.toggleAttribute("disabled", false);
  }
}
