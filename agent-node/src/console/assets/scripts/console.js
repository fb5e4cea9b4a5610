// The console: sends its buttons, and keeps what is live fresh.

import { all, byId } from "./dom.js";
import { takeFlowForm } from "./flow_form.js";
import { ask, changeHost, fresh, post, press } from "./ops.js";

const STALE_MS = 60_000;
const title = document.title;
const panels = document.getElementById("panels");

// The cookie has taken over from the token, which should not stay in the address bar.
const here = new URL(location.href);
here.searchParams.delete("token");
history.replaceState(null, "", here);

/** Only what has changed is replaced, so that focus and selection stay in the rest. @param {Element} shown @param {Element} next */
function replace(shown, next) {
  // No other session's Stop may come to lie under the pointer.
  const stops = (/** @type {Element} */ within) =>
    [...within.querySelectorAll("[data-session-id]")].map((button) => button.getAttribute("data-session-id")).join();
  const wouldMove =
    matchMedia("(hover: hover)").matches && shown.matches(":hover") && !stops(next).startsWith(stops(shown));
  if (!wouldMove && !next.isEqualNode(shown)) shown.replaceWith(next);
}

/** @param {HTMLElement} panels */
async function refreshPanels(panels) {
  const next = [...((await fresh(`console/panels${here.search}`))?.children ?? [])];
  for (const [at, panel] of next.entries()) replace(panels.children[at], panel);
  const waiting = panels.querySelectorAll(".gate").length;
  document.title = waiting ? `(${waiting}) ${title}` : title;
}

/** The live part of any other page. What was unfolded stays so. @param {HTMLElement} shown */
async function refreshPart(shown) {
  const next = (await fresh(here))?.querySelector("[data-live]");
  if (!next) return;
  const unfolded = [...shown.querySelectorAll("details[open] > summary")].map((summary) => summary.textContent);
  for (const details of next.querySelectorAll("details"))
    details.open ||= unfolded.includes(details.firstElementChild?.textContent ?? "");
  replace(shown, next);
}

// A button's other data are the parameters of its op.
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.dataset.op) return;
  const { confirm: question, ...request } = target.dataset;
  const patience = request.op === "run.retry" ? { timeoutMs: 500 } : {};
  const work = async () => {
    const result = await ask({ ...request, ...patience });
    return request.op === "run.retry" ? result : {};
  };
  if (!question || confirm(question)) press(target, work);
});
for (const button of all("[data-host]")) {
  const { host = "", confirm: question } = button.dataset;
  button.addEventListener("click", () => confirm(question) && press(button, () => changeHost(host, false)));
}
byId("sign-out").addEventListener("click", () => press(byId("sign-out"), () => post("sign-out", {}).then(() => ({}))));
for (const link of all("nav a")) {
  const path = new URL(link.getAttribute("href") ?? "", here).pathname;
  if (path === here.pathname || (!path.endsWith("/") && here.pathname.startsWith(path))) link.ariaCurrent = "page";
}
const form = document.getElementById("flow");
if (form instanceof HTMLFormElement) takeFlowForm(form);

const pause = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));
const livePart = () => all('[data-live=""]')[0];
while (panels || livePart()) {
  await (panels ? refreshPanels(panels) : refreshPart(livePart()));
  await pause(panels ? 1000 : 2000);
}
// A form that is being filled in has nothing that goes stale.
if (!all("#teach, #review").length) setTimeout(() => (byId("stale").hidden = false), STALE_MS);
