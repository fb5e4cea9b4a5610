// Sends requests to the node, as the viewer.

import { byId } from "./dom.js";
import { showTimes } from "./page.js";

/** @typedef {{link?: string, runId?: string, artifact?: {artifactId: string}, records?: object[]}} Result */

const root = new URL("..", import.meta.url);

/** @param {string} path @param {object} body */
export function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  return fetch(new URL(`console/${path}`, root), { method: "POST", headers, body: JSON.stringify(body) });
}

/** A run that has failed is no failure of the request. @param {object} request @returns {Promise<Result>} */
export async function ask(request) {
  return resultOf(await post("op", request));
}

/** @param {string} host @param {boolean} allows */
export async function changeHost(host, allows) {
  return resultOf(await post("hosts", { host, allows }));
}

/** @param {Response} response @returns {Promise<Result>} */
async function resultOf(response) {
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  const { success, result, errorMessage } = await response.json();
  if (!success && !result?.runId) throw new Error(errorMessage);
  return result;
}

/** Does `work`, and then shows its run, its link, the page anew, or its error. @param {HTMLElement} button @param {() => Promise<Result>} work */
export async function press(button, work) {
  button.toggleAttribute("disabled", true);
  try {
    const { runId, link } = await work();
    const run = new URL(`console/runs/${runId}`, root);
    run.searchParams.set("lang", document.documentElement.lang.slice(0, 2));
    if (runId || link) location.assign(link ?? run);
    else location.reload();
  } catch (error) {
    showError(error);
    button.toggleAttribute("disabled", false);
  }
}

/** @param {unknown} error */
export function showError(error) {
  byId("error").hidden = false;
  byId("error").textContent =
    error instanceof TypeError ? byId("lost").textContent : String(error instanceof Error ? error.message : error);
  byId("error").focus();
}

/** A page of the console, or null if the node does not answer. @param {string | URL} url */
export async function fresh(url) {
  const response = await fetch(url, { signal: AbortSignal.timeout(5000) }).catch(() => null);
  if (response?.status === 401) location.reload();
  const html = response?.ok ? await response.text().catch(() => null) : null;
  byId("lost").hidden = html !== null;
  if (html === null) return null;
  const template = document.createElement("template");
  template.innerHTML = html;
  showTimes(template.content);
  return template.content;
}
