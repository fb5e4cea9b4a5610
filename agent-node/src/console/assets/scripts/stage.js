// How much of the picture is shown, and how large.

import { byId } from "./dom.js";

const MAX_SCALE = 3;
const stage = byId("stage");
const picture = byId("picture");

/** The picture's width in its own pixels. */
function ownWidth() {
  const shown = picture.firstElementChild;
  if (shown instanceof HTMLImageElement) return shown.naturalWidth;
  return shown instanceof HTMLCanvasElement ? shown.width : stage.clientWidth;
}

export const scale = () => picture.clientWidth / ownWidth();

/** Keeps what lies at `at`, a point of the window, where it is. @param {number} wanted @param {{x: number, y: number}} at */
export function zoomTo(wanted, at) {
  const before = picture.getBoundingClientRect();
  const width = Math.min(wanted, MAX_SCALE) * ownWidth();
  const isZoomed = width > stage.clientWidth || wanted === 1;
  stage.classList.toggle("zoomed", isZoomed);
  byId("zoom").setAttribute("aria-pressed", String(isZoomed));
  picture.style.width = isZoomed ? `${width}px` : "";
  const after = picture.getBoundingClientRect();
  const growth = after.width / before.width;
  stage.scrollBy(after.x + (at.x - before.x) * growth - at.x, after.y + (at.y - before.y) * growth - at.y);
}

export function toggleZoom() {
  const box = stage.getBoundingClientRect();
  zoomTo(stage.classList.contains("zoomed") ? 0 : 1, { x: box.x + box.width / 2, y: box.y });
}

/** @param {number[]} point In the picture's own pixels. */
export function centerOn([x, y]) {
  stage.scrollTo(x * scale() - stage.clientWidth / 2, y * scale() - stage.clientHeight / 2);
}

/** Returns whether there was anything left to move. @param {number} dx @param {number} dy */
export function pan(dx, dy) {
  const [left, top] = [stage.scrollLeft, stage.scrollTop];
  stage.scrollBy(dx, dy);
  return stage.scrollLeft !== left || stage.scrollTop !== top;
}
