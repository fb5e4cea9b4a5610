// Pointing at something in the live view, in place of clicking it: to teach a step, or to repair one.

import { all, byId, focusKeys, route, tell } from "./dom.js";
import { change, takeEdits } from "./lesson.js";
import { changeHost } from "./ops.js";
import { at } from "./pointer.js";

const view = /** @type {HTMLElement} */ (document.getElementById("view"));
const armed = () => all('[data-point][aria-pressed="true"]')[0];

/** @param {HTMLElement | null} chosen */
function arm(chosen) {
  for (const button of all("[data-point]")) button.ariaPressed = String(button === chosen);
  view.classList.toggle("pointing", Boolean(chosen));
  byId("point-now").hidden = !chosen;
}

/** @param {unknown} error */
const complain = (error) => tell("refused", error instanceof Error ? error.message : String(error));

/** @param {MouseEvent} event @param {HTMLElement} button */
async function point(event, button) {
  const { point: pointing } = button.dataset;
  tell("refused", null);
  if (pointing !== "repair") arm(null);
  byId("point-now").hidden = true;
  byId("looking").hidden = false;
  view.classList.add("busy");
  const answer = await change("point", { pointing, ...at(event) });
  byId("looking").hidden = true;
  view.classList.remove("busy");
  if (pointing === "repair" && answer) tell("pointed", answer.pointed || "…");
  else focusKeys();
}

/** The operator can allow a host where it is met. @param {string[]} hosts */
export function offerHosts(hosts) {
  const place = document.getElementById("allowing");
  if (!place || place.dataset.hosts === hosts.join()) return;
  place.dataset.hosts = hosts.join();
  const buttonFor = (/** @type {string} */ host) => {
    const button = Object.assign(document.createElement("button"), {
      className: "small",
      textContent: `${place.dataset.allow} ${host}`,
    });
    const allowed = () => button.replaceWith(`${host}: ${place.dataset.allowed}`);
    button.addEventListener("click", () => changeHost(host, true).then(allowed, complain));
    return button;
  };
  place.replaceChildren(...hosts.map(buttonFor));
}

export function takePointing() {
  takeEdits(complain);
  for (const button of all("[data-point]"))
    button.addEventListener("click", () => arm(armed() === button ? null : button));
  for (const button of all("[data-say]"))
    button.addEventListener("click", () => change("steps", { type: button.dataset.say }));
  const onPress = (/** @type {MouseEvent} */ event) => {
    const button = armed();
    if (event.target !== view || !button) return;
    event.preventDefault();
    event.stopPropagation();
    point(event, button);
  };
  addEventListener("mousedown", onPress, true);
  arm(all('[data-point="repair"]')[0] ?? null);

  const earlier = document.getElementById("earlier");
  earlier?.querySelector("img")?.addEventListener("load", () => (earlier.hidden = false));
  earlier?.querySelector("img")?.setAttribute("src", route("earlier"));
}
