// The gate's page: the countdown, the three choices, and the live view.

/** @typedef {{tab: number, title: string, url: string, active: boolean}} Tab */
/** @typedef {{type: string, message: string, defaultValue: string}} Dialog */
/** @typedef {{url: string, title: string, tabs: Tab[], dialog: Dialog | null, alerts: string[], options: string[]}} About */

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const all = (/** @type {string} */ selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
const route = (/** @type {string} */ name) => `${location.origin}${location.pathname}/${name}${location.search}`;
const view = /** @type {HTMLCanvasElement | null} */ (document.getElementById("view"));
const reply = /** @type {HTMLInputElement} */ (byId("reply"));
const password = /** @type {HTMLInputElement} */ (byId("password"));
const tabs = /** @type {HTMLSelectElement} */ (byId("tabs"));
/** @type {WebSocket | null} */
let socket = null;
let ended = false;
/** The page's open dialog. An alert has been accepted already, and is only shown. @type {Dialog | null} */
let dialog = null;

/** @param {object} message */
function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/** @param {string} name */
function note(name) {
  for (const el of all("[data-note]")) el.hidden = el.dataset.note !== name;
}

/** @param {string} state */
function end(state) {
  ended = true;
  byId("gate").hidden = byId("clock").hidden = byId("language").hidden = true;
  byId("end").hidden = false;
  for (const el of all("[data-end]")) el.hidden = el.dataset.end !== state;
  byId("end").focus();
}

/** @param {string | undefined} action */
async function answer(action) {
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(route("answer"), { method: "POST", headers, body: JSON.stringify({ action }) });
    const { errorCode, state, frozen, actionError } = await response.json();
    if (state && state !== "PENDING") end(frozen ? "CANCELLED" : actionError ? "undone" : state);
    else note(errorCode === "GATE_UNMET" ? errorCode : "failed");
  } catch {
    note("failed");
  }
}

/** @param {About} about */
function describe(about) {
  byId("url").textContent = about.url;
  byId("title").textContent = about.title;
  tabs.hidden = about.tabs.length < 2;
  tabs.replaceChildren(
    ...about.tabs.map((tab) => new Option(tab.title || tab.url, String(tab.tab), false, tab.active)),
  );
  byId("list").hidden = !about.options.length;
  byId("options").replaceChildren(...about.options.map(optionButton));
  const alert = about.alerts.length ? { type: "alert", message: about.alerts.join("\n"), defaultValue: "" } : null;
  showDialog(about.dialog ?? alert ?? (dialog?.type === "alert" ? dialog : null));
}

/** A native drop-down shows in the picture, but takes no clicks there. @param {string} label @param {number} option */
function optionButton(label, option) {
  const button = Object.assign(document.createElement("button"), { textContent: label || "—" });
  button.addEventListener("click", () => {
    send({ type: "choose", option });
    byId("keys").focus({ preventScroll: true });
  });
  return button;
}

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
  byId("keys").focus({ preventScroll: true });
}

/** @param {Blob} jpeg */
async function draw(jpeg) {
  const picture = await createImageBitmap(jpeg).finally(() => send({ type: "seen" }));
  if (!view) return;
  if (view.width !== picture.width || view.height !== picture.height)
    [view.width, view.height] = [picture.width, picture.height];
  view.getContext("2d")?.drawImage(picture, 0, 0);
  view.classList.add("drawn");
  picture.close();
}

function connect() {
  socket = new WebSocket(route("live").replace(/^http/, "ws"));
  socket.onopen = () => note("");
  socket.onmessage = ({ data }) => {
    if (data instanceof Blob) return void draw(data);
    const message = JSON.parse(data);
    if (message.type === "page") describe(message);
    else if (!ended) end(message.state);
  };
  socket.onclose = async () => {
    const page = ended ? null : await fetch(location.href).catch(() => null);
    if (!ended && (page?.status === 410 || page?.status === 401)) end("gone");
    if (ended) return;
    note("lost");
    setTimeout(connect, 1000);
  };
}

/** On a Mac, Command stands for the Control that the node's browser expects. @param {MouseEvent | KeyboardEvent} event */
const modifiersOf = (event) =>
  (event.altKey ? 1 : 0) | (event.ctrlKey || event.metaKey ? 2 : 0) | (event.shiftKey ? 8 : 0);

/** @param {HTMLCanvasElement} canvas @param {HTMLElement} keys */
function passPointer(canvas, keys) {
  /** @param {MouseEvent} event */
  const at = (event) => {
    const box = canvas.getBoundingClientRect();
    return {
      x: ((event.clientX - box.left) * canvas.width) / box.width,
      y: ((event.clientY - box.top) * canvas.height) / box.height,
    };
  };
  /** @param {string} type @param {MouseEvent} event */
  const button = (type, event) => ({
    type,
    ...at(event),
    button: ["left", "middle", "right"][event.button] ?? "left",
    count: Math.min(event.detail || 1, 3),
    modifiers: modifiersOf(event),
  });
  let held = false;
  canvas.addEventListener("mousedown", (event) => {
    event.preventDefault();
    keys.focus({ preventScroll: true });
    held = true;
    send(button("down", event));
  });
  addEventListener(
    "mousemove",
    (event) => (held || event.target === canvas) && send({ type: "move", ...at(event), held }),
  );
  addEventListener("mouseup", (event) => {
    if (held) send(button("up", event));
    held = false;
  });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  const wheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    const unit = event.deltaMode ? 30 : 1;
    send({ type: "wheel", ...at(event), dx: event.deltaX * unit, dy: event.deltaY * unit });
  };
  canvas.addEventListener("wheel", wheel, { passive: false });

  // A tap arrives as mouse events. A finger that moves scrolls the page if it goes up or down, and drags if it goes sideways.
  /** @type {{start: PointerEvent, last: PointerEvent, mode: "scroll" | "drag" | null} | null} */
  let finger = null;
  canvas.addEventListener("pointerdown", (event) => {
    finger = event.pointerType === "mouse" || !event.isPrimary ? null : { start: event, last: event, mode: null };
  });
  canvas.addEventListener("pointermove", (event) => {
    if (!finger || byId("stage").classList.contains("zoomed")) return;
    const [across, down] = [
      Math.abs(event.clientX - finger.start.clientX),
      Math.abs(event.clientY - finger.start.clientY),
    ];
    if (!finger.mode && Math.max(across, down) > 10) {
      finger.mode = down > across ? "scroll" : "drag";
      if (finger.mode === "drag") send(button("down", finger.start));
    }
    if (finger.mode === "drag") send({ type: "move", ...at(event), held: true });
    if (finger.mode === "scroll")
      send({ type: "wheel", ...at(finger.start), dx: 0, dy: at(finger.last).y - at(event).y });
    finger.last = event;
  });
  const lift = () => {
    if (finger?.mode === "drag") send(button("up", finger.last));
    finger = null;
  };
  canvas.addEventListener("pointerup", lift);
  canvas.addEventListener("pointercancel", lift);
}

/** @param {HTMLTextAreaElement} keys */
function passKeys(keys) {
  // A phone's keyboard reports Backspace only when there is something to delete.
  const FILLER = " ";
  const flush = () => {
    const text = keys.value.startsWith(FILLER) ? keys.value.slice(1) : keys.value;
    if (text === "\n" || !keys.value) send({ type: "key", key: text ? "Enter" : "Backspace", modifiers: 0 });
    else if (text) send({ type: "text", text: text.toWellFormed() });
    keys.value = FILLER;
  };
  keys.value = FILLER;
  keys.addEventListener("input", (event) => /** @type {InputEvent} */ (event).isComposing || flush());
  keys.addEventListener("compositionend", flush);
  keys.addEventListener("keydown", (event) => {
    const modifiers =
      event.getModifierState("AltGraph") || (event.altKey && event.key.length === 1) ? 0 : modifiersOf(event);
    const pastes = (modifiers & 2 && event.key.toLowerCase() === "v") || (event.shiftKey && event.key === "Insert");
    if (
      event.isComposing ||
      event.keyCode === 229 ||
      pastes ||
      /^(Dead|Unidentified|Process|Shift|Control|Alt.*|Meta|CapsLock|F\d+)$/.test(event.key)
    )
      return;
    event.preventDefault();
    if (modifiers === 2 && event.key === "Enter") all("[data-action]")[0].focus();
    // The key already says which letter it is; with Caps Lock on, Shift would turn it back.
    else send({ type: "key", key: event.key, modifiers: event.key.length === 1 && modifiers === 8 ? 0 : modifiers });
  });
}

const deadline = Date.now() + Number(byId("clock").dataset.left);
function tick() {
  const seconds = Math.max(0, Math.ceil((deadline - Date.now()) / 1000));
  byId("left").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function toggleZoom() {
  const stage = byId("stage");
  byId("zoom").setAttribute("aria-pressed", String(stage.classList.toggle("zoomed")));
  stage.scrollLeft = (stage.scrollWidth - stage.clientWidth) / 2;
}

const other = new URL(location.href);
other.searchParams.set("lang", byId("language").dataset.lang ?? "");
byId("language").setAttribute("href", other.href);
for (const choice of all("[data-action]")) choice.addEventListener("click", () => answer(choice.dataset.action));
byId("zoom").addEventListener("click", toggleZoom);
// Fitted to a phone, a desktop page cannot be read.
if (view && innerWidth < 640) toggleZoom();
byId("dialog").addEventListener("submit", (event) => {
  event.preventDefault();
  closeDialog(true);
});
byId("dismiss").addEventListener("click", () => closeDialog(false));
tabs.addEventListener("change", () => send({ type: "tab", tab: Number(tabs.value) }));
if (view) {
  passPointer(view, byId("keys"));
  passKeys(/** @type {HTMLTextAreaElement} */ (byId("keys")));
}
tick();
setInterval(tick, 500);
connect();
