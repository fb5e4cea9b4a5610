// Stands in for what a browser draws outside its page: dialogs, native popups and the file chooser.

import { all, byId, focusKeys, inputById, route, tell } from "./dom.js";
import { send } from "./line.js";

/** @typedef {{type: string, message: string, defaultValue: string}} Dialog */
/** @typedef {{kind: string, value: string, min: string, max: string, field: number[]}} Popup */
/** @typedef {{dialog: Dialog | null, alerts: string[], options: string[], popup: Popup | null, chooser: boolean | null}} Asked */

const [reply, password, picker, file] = ["reply", "password", "picker", "file"].map(inputById);
/** The page's open dialog. An alert has been accepted already, and is only shown. @type {Dialog | null} */
let dialog = null;
let shownPopup = "";
let shownOptions = "";

/** @param {Dialog | null} next */
function showDialog(next) {
  const isNew = next && (next.message !== dialog?.message || next.type !== dialog.type);
  dialog = next;
  byId("dialog").hidden = !next;
  if (!isNew) return;
  byId("question").textContent = next.message || "…?";
  reply.hidden = next.type !== "prompt" && next.type !== "login";
  reply.placeholder = (next.type === "login" && reply.dataset.user) || "";
  password.hidden = next.type !== "login";
  reply.value = next.defaultValue;
  byId("dismiss").hidden = next.type === "alert";
  (reply.hidden ? all("#dialog button")[0] : reply).focus();
}

/** @param {boolean} accept */
function closeDialog(accept) {
  const value = dialog?.type === "login" ? `${reply.value}:${password.value}` : reply.value;
  password.value = "";
  if (dialog?.type !== "alert") send({ type: "dialog", accept, value });
  showDialog(null);
  focusKeys();
}

/** @param {string} label @param {number} option */
function optionButton(label, option) {
  const button = Object.assign(document.createElement("button"), { textContent: label || "—" });
  button.addEventListener("click", () => {
    send({ type: "choose", option });
    focusKeys();
  });
  return button;
}

/** A button that is replaced while it is pressed takes no click, so only other options replace them. @param {string[]} options */
function showOptions(options) {
  const wanted = JSON.stringify(options);
  if (wanted === shownOptions) return;
  shownOptions = wanted;
  byId("options").replaceChildren(...options.map(optionButton));
}

/** A native popup shows in the picture, but takes no clicks there. So one that does is laid over it. @param {Asked} asked */
function showPopup({ popup, options }) {
  const wanted = JSON.stringify([popup, options]);
  if (wanted === shownPopup) return;
  shownPopup = wanted;
  const list = byId("list");
  const isPicker = Boolean(popup && popup.kind !== "select");
  list.hidden = !options.length && !isPicker;
  byId("picking").hidden = !isPicker;
  showOptions(options);
  if (list.hidden) return;
  const { width, height } = /** @type {HTMLCanvasElement} */ (byId("view"));
  const [left, top, across, down] = popup?.field ?? [0, 0, 0, 0];
  const part = (/** @type {number} */ length, /** @type {number} */ whole) => `${(100 * length) / whole}%`;
  const below = height - top - down;
  const needed = isPicker ? 290 : Math.min(options.length, 20) * 20;
  const goesUp = below < needed && top > below;
  Object.assign(list.style, {
    left: part(Math.max(0, Math.min(left, width - 240)), width),
    top: goesUp ? "" : part(top + down, height),
    bottom: goesUp ? part(height - top, height) : "",
    minWidth: part(isPicker ? 240 : across, width),
    height: isPicker ? part(needed, height) : "",
    maxHeight: part(goesUp ? top : below, height),
  });
  if (!popup || !isPicker) return;
  Object.assign(picker, { type: popup.kind, min: popup.min, max: popup.max, value: popup.value });
  picker.focus({ preventScroll: true });
  if (navigator.userActivation.isActive) picker.showPicker();
}

function pick() {
  // A year that is being typed passes through 0002.
  if (picker.value.startsWith("0") && picker.type !== "time") return;
  send({ type: "pick", value: picker.value });
  focusKeys();
}

async function sendFiles() {
  let failure = null;
  for (const body of file.files ?? []) {
    const response = await fetch(`${route("file")}&name=${encodeURIComponent(body.name)}`, {
      method: "POST",
      body,
    }).catch(() => null);
    if (!response?.ok) failure = `${body.name} (${response?.status ?? "—"} ${response?.statusText ?? ""})`;
  }
  tell("refused", failure);
  send({ type: "files", cancels: Boolean(failure) });
  file.value = "";
  focusKeys();
}

/** @param {Asked} asked */
export function showPrompts(asked) {
  showPopup(asked);
  byId("chooser").hidden = asked.chooser === null;
  file.multiple = Boolean(asked.chooser);
  const alert = asked.alerts.length ? { type: "alert", message: asked.alerts.join("\n"), defaultValue: "" } : null;
  showDialog(asked.dialog ?? alert ?? (dialog?.type === "alert" ? dialog : null));
}

byId("dialog").addEventListener("submit", (event) => {
  event.preventDefault();
  closeDialog(true);
});
byId("dismiss").addEventListener("click", () => closeDialog(false));
picker.addEventListener("change", pick);
file.addEventListener("change", sendFiles);
byId("no-file").addEventListener("click", () => send({ type: "files", cancels: true }));
