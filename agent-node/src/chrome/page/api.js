// What the driver can call.

const pageState = () => ({
  url: location.href,
  title: document.title,
  readyState: document.readyState,
  document: String(performance.timeOrigin),
  changes: version,
});

/** @type {Record<string, (...args: any[]) => unknown>} */
const API = {
  aimThrough,
  arm,
  beginChoice,
  beginFill,
  beginReading,
  changed,
  chooseNative,
  controlOf,
  disarm,
  drawMarks,
  endChoice,
  endFill,
  findAt,
  findOption,
  findTables,
  findTarget,
  framePlace,
  keyTarget,
  labelSpots,
  lastingTarget,
  nextRows,
  openList,
  pageState,
  pagerAround,
  reachOf,
  readBack,
  readNative,
  readOn,
  scrollAround,
  surplusOption,
  tableState,
  takeFocus,
  unchosen,
  async aim(id, enabled, center, guarded) {
    const aimed = await aim(id, enabled, center);
    if (guarded && "point" in aimed) arm(id);
    return aimed;
  },
  async settle(ms) {
    await quiet(ms);
    return { verdict: disarm(), page: pageState(), refused: [...refusedFields.splice(0), ...abandonedHalf()] };
  },
  view() {
    const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
    return {
      shown: new DOMRect(scrollX, scrollY, innerWidth, innerHeight).toJSON(),
      whole: new DOMRect(0, 0, scrollWidth, scrollHeight).toJSON(),
    };
  },
  announce: (id) => announce(elementOf(id)),
  describe: (id) => describe(unchangedElement(id)),
  shown: (id) => isShown(elementOf(id)),
  checked: (id) => checkedOf(elementOf(id)),
  box(id, reveal) {
    const face = faceOf(elementOf(id));
    if (!isVisible(face)) throw new Refusal("NOT_ACTIONABLE", `${mention(face)} is hidden`);
    if (reveal) face.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    return boxOf(face).toJSON();
  },
  fileField(id) {
    const el = elementOf(id);
    return el instanceof HTMLInputElement && el.type === "file"
      ? { many: el.multiple, disabled: isDisabled(el) }
      : null;
  },
  exportStorage: () => ({ local: Object.entries(localStorage), session: Object.entries(sessionStorage) }),
  importStorage({ local, session }) {
    for (const [key, value] of local) localStorage.setItem(key, value);
    for (const [key, value] of session) sessionStorage.setItem(key, value);
  },
};

/** @type {Document | null} */
let current = null;

/** Starts on a document. A popup's or frame's first page takes over the window of the blank one, helper included. */
function begin() {
  if (current === document) return;
  current = document;
  watch(document);
  watchPasswords();
  // The listeners are still on the window, but the new document does not know of them until they are added anew.
  listen(removeEventListener);
  listen();
}
begin();

globalThis.agentNode = {
  begin,
  /** @param {string} name @param {unknown[]} args */
  async call(name, args) {
    try {
      begin();
      return { value: (await API[name](...args)) ?? null };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { code: error.code, message: error.message };
    }
  },
  elementOf,
  possibleHosts,
  idOf: (/** @type {Element} */ el) => idOf(el),
  addListening: (/** @type {Element} */ el) => void listening.add(el),
  addRoot: (/** @type {ShadowRoot} */ root) => void closedRoots.set(root.host, root),
};
