// Finds the page's elements and routes.

export const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
export const inputById = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));
export const all = (/** @type {string} */ selector) =>
  /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
export const route = (/** @type {string} */ name) => `${location.origin}${location.pathname}/${name}${location.search}`;

export function focusKeys() {
  byId("keys").focus({ preventScroll: true });
}

/** Shows a banner with these words after its own, or hides it. @param {string} id @param {string | null} words */
export function tell(id, words) {
  byId(id).hidden = !words;
  all(`#${id} span`)[0].textContent = words;
}
