// The gate's page: the countdown, the three choices, and what the node says of the live page.

import { all, byId, focusKeys, route, tell } from "./dom.js";
import { passKeys } from "./keys.js";
import { showSteps } from "./lesson.js";
import { connect, send } from "./line.js";
import { passFingers, passMouse } from "./pointer.js";
import { offerHosts, takePointing } from "./pointing.js";
import { showPrompts } from "./prompts.js";
import { centerOn, toggleZoom } from "./stage.js";

/** @typedef {{tab: number, title: string, url: string, active: boolean}} Tab */
/** @typedef {{url: string, title: string, tabs: Tab[], loading: boolean, failure: string | null, blocked: string[], reopened: boolean, formAt: number[] | null, lesson: number | null}} Page */
/** @typedef {{state: string, text: string, details: string[], over: boolean}} Ending */

const STOP_LIMIT_MS = 5000;
const view = /** @type {HTMLCanvasElement | null} */ (document.getElementById("view"));
const tabs = /** @type {HTMLSelectElement} */ (byId("tabs"));
/** Nothing more will be said of the gate. */
let isOver = false;
let isStopping = false;
/** Where the page's form is, until the view has been moved there. @type {number[] | null} */
let formAt = null;
let centeredUrl = "";
/** @type {number | null} */
let shownLesson = null;

/** @param {string} name */
function note(name) {
  for (const el of all("[data-note]")) el.hidden = el.dataset.note !== name;
  byId("picture").classList.toggle("dead", name === "lost" || name === "noBrowser");
}

/** @param {Ending} ending */
function end({ state, text, details, over }) {
  const { review } = byId("gate").dataset;
  if (review && state !== "CANCELLED" && !isOver) location.replace(review);
  if (isOver && !over) return;
  isOver = over;
  byId("gate").hidden = byId("clock").hidden = byId("language").hidden = true;
  byId("end").hidden = false;
  byId("verdict").textContent = text;
  byId("details").replaceChildren(
    ...details.map((textContent) => Object.assign(document.createElement("li"), { textContent })),
  );
  byId("end").focus();
}

/** Returns whether the session is frozen. @param {string} action @param {AbortSignal} [signal] */
async function answer(action, signal) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(route("answer"), {
      method: "POST",
      headers,
      body: JSON.stringify({ action }),
      signal,
    });
    const { errorCode, ending, frozen } = await response.json();
    if (ending) end(ending);
    else if (!isStopping) note(errorCode === "GATE_UNMET" ? errorCode : "failed");
    return Boolean(frozen) || errorCode === "NOT_FOUND";
  } catch {
    if (!isStopping) note("failed");
    return false;
  }
}

async function stop() {
  isStopping = true;
  for (const choice of all("[data-action]")) choice.toggleAttribute("disabled", true);
  while (!(await answer("cancelled", AbortSignal.timeout(STOP_LIMIT_MS)))) {
    byId("stopping").hidden = false;
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
  isStopping = false;
}

/** @param {Page & import("./prompts.js").Asked} page */
function describe(page) {
  if (byId("picture").classList.contains("dead")) note("");
  byId("url").textContent = page.url;
  byId("title").textContent = page.title;
  byId("loading").hidden = !page.loading;
  byId("reopened").hidden = !page.reopened;
  tell("failure", page.failure);
  tell("blocked", page.blocked.join(", "));
  tabs.hidden = page.tabs.length < 2;
  tabs.replaceChildren(...page.tabs.map((tab) => new Option(tab.title || tab.url, String(tab.tab), false, tab.active)));
  if (page.formAt && page.url !== centeredUrl) [formAt, centeredUrl] = [page.formAt, page.url];
  offerHosts(page.blocked);
  if (page.lesson !== shownLesson) showSteps();
  shownLesson = page.lesson;
  showPrompts(page);
}

/** @param {Blob} jpeg */
async function draw(jpeg) {
  const picture = await createImageBitmap(jpeg).finally(() => send({ type: "seen" }));
  if (!view) return;
  if (view.width !== picture.width || view.height !== picture.height)
    [view.width, view.height] = [picture.width, picture.height];
  view.getContext("2d")?.drawImage(picture, 0, 0);
  // Fitted to a phone, a desktop page cannot be read.
  if (!view.classList.contains("drawn") && innerWidth < 640) toggleZoom();
  if (formAt) centerOn(formAt);
  formAt = null;
  view.classList.add("drawn");
  picture.close();
}

/** @param {Blob | string} data */
function heard(data) {
  if (data instanceof Blob) return void draw(data);
  const message = JSON.parse(data);
  if (message.type === "page") describe(message);
  if (message.type === "noBrowser") note("noBrowser");
  if (message.type === "refused") tell("refused", message.why);
  if (message.type === "ended") end(message);
}

/** The gate may have ended while the line was down. Its link then shows how. */
async function lost() {
  if (isOver) return false;
  note("lost");
  const page = await fetch(location.href, { signal: AbortSignal.timeout(STOP_LIMIT_MS) }).catch(() => null);
  if (page?.status !== 410 && page?.status !== 401) return true;
  if (isStopping) return true;
  location.reload();
  return false;
}

const deadline = Date.now() + Number(byId("clock").dataset.left);
function tick() {
  const seconds = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  byId("left").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

for (const choice of all("[data-action]")) {
  const { action = "", confirm: question } = choice.dataset;
  choice.addEventListener("click", () => (question ? confirm(question) && stop() : answer(action)));
}
for (const button of all("[data-travel]")) {
  button.addEventListener("click", () => {
    tell("refused", null);
    send({ type: "travel", step: button.dataset.travel });
    focusKeys();
  });
}
byId("zoom").addEventListener("click", toggleZoom);
tabs.addEventListener("change", () => send({ type: "tab", tab: Number(tabs.value) }));
if (view) {
  if (all("[data-point]").length) takePointing();
  passMouse();
  passFingers();
  passKeys(/** @type {HTMLTextAreaElement} */ (byId("keys")));
  focusKeys();
}
tick();
setInterval(tick, 500);
connect({ opened: () => note(""), heard, lost });
