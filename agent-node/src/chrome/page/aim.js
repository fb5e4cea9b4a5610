// Makes sure that input lands on its element: where to aim, and a guard that cancels what would land elsewhere.

/** @typedef {{x: number, y: number}} Point */
/** @typedef {"unseen" | "landed" | "missed" | "broken"} Verdict */

/** With no element, the guard stops all input: it was meant for a frame inside this one.
 * @type {{el: Element | null, box: DOMRect | null, verdict: Verdict, needsClick: boolean} | null} */
let guard = null;
/** The field that typed text must go to. @type {Element | null} */
let typingInto = null;

/** Whether a click on `hit` counts as one on `el`. @param {Element} el @param {Element | null} hit */
function reaches(el, hit) {
  const line = lineage(hit);
  const at = line.findIndex(
    (part) => part === el || part === faceOf(el) || labelsOf(el).some((label) => label === part),
  );
  // A link inside a check box's label, or a button inside a row, is something else.
  return (
    at >= 0 &&
    (line[at] === el
      ? !isUsable(el) || !line.slice(0, at).some(isOwnControl)
      : !line.slice(0, at).some((part) => part !== el && part.matches("a[href],button")))
  );
}

/** @param {Element} el */
const isOwnControl = (el) =>
  el.matches("a[href],button") &&
  !el.parentElement?.matches(
    "[role=tab],[role=menuitem],[role=option],[role=treeitem],[role=button],[role=link],a,button",
  );

/** Points on the element that are in view, the middle first. @param {Element} el @returns {Point[]} */
function pointsOn(el) {
  if (el instanceof HTMLAreaElement) {
    const { left, top } = boxOf(imageOf(el) ?? el);
    const numbers = el.coords
      .split(/[\s,]+/)
      .map(Number)
      .slice(0, el.shape.startsWith("circ") ? 2 : undefined);
    const mean = (/** @type {number} */ axis) =>
      numbers.filter((_, at) => at % 2 === axis).reduce((a, b) => a + b, 0) / (numbers.length / 2);
    return [{ x: left + mean(0), y: top + mean(1) }];
  }
  const lines = [...el.getClientRects()].filter((box) => box.width && box.height);
  return (lines.length ? lines.slice(0, 4) : [boxOf(el)]).flatMap((box) => {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    const spots =
      width > 0 && height > 0
        ? [
            [0.5, 0.5],
            [0.2, 0.5],
            [0.8, 0.5],
            [0.5, 0.15],
            [0.5, 0.85],
            [0.05, 0.1],
            [0.95, 0.9],
          ]
        : [];
    return spots.map(([across, down]) => ({ x: left + width * across, y: top + height * down }));
  });
}

/** @param {DOMRect} a @param {DOMRect} b */
const sameBox = (a, b) =>
  Math.abs(a.x - b.x) + Math.abs(a.y - b.y) + Math.abs(a.width - b.width) + Math.abs(a.height - b.height) < 0.1;

/** Waiting for a frame costs 17 ms, so it is done only where something hints at movement. @param {Element} el */
async function isMoving(el) {
  const line = lineage(el);
  const recently = performance.now() - 120;
  const animated = line.some((part) =>
    part.getAnimations().some((animation) => animation.playState === "running" && movesThings(animation)),
  );
  if (!animated && !line.some((part) => (restyledAt.get(part) ?? -Infinity) > recently)) return false;
  const before = boxOf(el);
  for (let frames = animated ? 3 : 2; frames > 0; frames--) {
    await nextFrame();
    if (!sameBox(before, boxOf(el))) return true;
  }
  return false;
}

/** @param {Animation} animation */
function movesThings(animation) {
  const keys = animation.effect instanceof KeyframeEffect ? animation.effect.getKeyframes().flatMap(Object.keys) : [];
  return keys.some((key) => !/offset|easing|composite|color|shadow|opacity|outline|background/i.test(key));
}

/**
 * A point that hits the element, or what stands in the way for now.
 * @param {number} id @param {boolean} enabled whether it must be enabled @param {boolean} center scroll even if it is in view
 * @returns {Promise<{point: Point} | {obstacle: string}>}
 */
async function aim(id, enabled, center) {
  const el = unchangedElement(id);
  const face = faceOf(el);
  if (!isVisible(face)) return { obstacle: "it is hidden" };
  if (enabled && (isDisabled(el) || getComputedStyle(face).cursor === "not-allowed"))
    return { obstacle: "it is disabled" };
  if (await isMoving(face)) return { obstacle: "it is moving" };
  /** @type {(ScrollLogicalPosition | null)[]} */
  const tries = [center ? "center" : null, "center", "end", "start"];
  let cover = null;
  for (const block of tries) {
    if (block) face.scrollIntoView({ block, inline: block, behavior: "instant" });
    const points = pointsOn(face);
    const point = points.find(({ x, y }) => reaches(el, elementAt(x, y)));
    if (point) return { point };
    if (points.length && (block === "center" || !cover)) cover = elementAt(points[0].x, points[0].y);
  }
  if (!cover) return { obstacle: "it is outside the viewport, and scrolling does not bring it in" };
  return {
    obstacle: lineage(face).includes(cover) ? "it takes no mouse events" : `it is covered by ${mention(cover)}`,
  };
}

/** Where a frame's viewport lies in this one. @param {number} id the frame's element */
function framePlace(id) {
  const el = /** @type {HTMLElement} */ (elementOf(id));
  const box = el.getBoundingClientRect();
  const style = getComputedStyle(el);
  const scale = Math.abs(box.width - el.offsetWidth) < 1 ? 1 : box.width / el.offsetWidth;
  const x = box.left + (el.clientLeft + (parseFloat(style.paddingLeft) || 0)) * scale;
  return { x, y: box.top + (el.clientTop + (parseFloat(style.paddingTop) || 0)) * scale, scale, shown: isVisible(el) };
}

/** Carries a point of a frame into this one, if the frame can be hit there. @param {number} id @param {Point} inner */
async function aimThrough(id, inner) {
  const el = elementOf(id);
  // The browser routes input by what it last drew.
  await nextFrame();
  await nextFrame();
  if (await isMoving(el)) return { obstacle: "its frame is moving" };
  const { x, y, scale } = framePlace(id);
  const point = { x: x + inner.x * scale, y: y + inner.y * scale };
  const hit = elementAt(point.x, point.y);
  return hit === el
    ? { point }
    : { obstacle: hit ? `its frame is covered by ${mention(hit)}` : "its frame is out of view" };
}

/** @param {number | null} id */
function arm(id) {
  const el = id === null ? null : elementOf(id);
  listen();
  // A button or link acts on the click; what opens a menu may do so on the press.
  const needsClick =
    el !== null &&
    /^(button|link)$/.test(roleOf(el)) &&
    !el.matches("[aria-haspopup],[aria-expanded],[onmousedown][role]");
  guard = { el, box: el && boxOf(faceOf(el)), verdict: "unseen", needsClick };
}

/** @returns {Verdict} */
function disarm() {
  if (!guard) return "unseen";
  const { el, verdict, needsClick } = guard;
  guard = null;
  if (el && verdict === "landed") acceptCount(el);
  return verdict === "landed" && needsClick ? "broken" : verdict;
}

/** @param {Event} event */
function checkPointer(event) {
  if (!guard || !event.isTrusted || !(event instanceof MouseEvent)) return;
  const { el, box, verdict } = guard;
  const onTarget = () => el !== null && reaches(el, elementAt(event.clientX, event.clientY));
  if (verdict === "unseen") guard.verdict = onTarget() ? "landed" : "missed";
  // Pressing can shift the page, as when the field just left shows an error. The release then clicks something else.
  const shifted = () => el !== null && box !== null && isShown(el) && !sameBox(box, boxOf(faceOf(el)));
  if (verdict === "landed" && event.type === "pointerup" && shifted() && !onTarget()) guard.verdict = "missed";
  if (event.type === "click") guard.box = null;
  if (/click|contextmenu/.test(event.type) && el?.isConnected && onTarget()) guard.needsClick = false;
  if (guard.verdict === "missed") cancel(event);
}

/** @param {Event} event */
function checkTyping(event) {
  if (typingInto && event.isTrusted && !lineage(typingInto).includes(focusedElement() ?? document.head)) cancel(event);
}

/** @param {Event} event */
function cancel(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Why the browser has kept a form from being sent. It says so only in a bubble that no snapshot shows. @type {string[]} */
const refusedFields = [];

/** @param {Event} event */
function noteRefusal({ target }) {
  if (!(target instanceof Element && "validationMessage" in target) || refusedFields.length >= 5) return;
  const why = isSecret(target) ? "" : `: ${clip(tidy(String(target.validationMessage)), 200)}`;
  refusedFields.push(`the form is not valid, so the browser does not send it; see ${mention(target)}${why}`);
}

/** Adds our listeners. `document.open()` drops them, and adding one twice is harmless, so this is called often. */
function listen(change = addEventListener) {
  for (const type of [
    "pointerdown",
    "mousedown",
    "pointerup",
    "mouseup",
    "click",
    "auxclick",
    "dblclick",
    "contextmenu",
  ]) {
    change(type, checkPointer, true);
  }
  change("beforeinput", checkTyping, true);
  change("input", reportPassword, true);
  change("invalid", noteRefusal, true);
}

/** Scrolls the box around an element, or else the page's main scrolling box.
 * @param {number | null} id @param {string | null} direction @param {number | null} amount */
async function scrollAround(id, direction, amount) {
  const el = id === null ? null : elementOf(id);
  const vertical = direction !== "left" && direction !== "right";
  const page = document.scrollingElement ?? document.documentElement;
  const pageScrolls = vertical ? page.scrollHeight > page.clientHeight + 1 : page.scrollWidth > page.clientWidth + 1;
  const inside = (/** @type {Element} */ outer) => {
    const boxes = [outer, ...outer.querySelectorAll("*")].filter((box) => box !== page && canScroll(box, vertical));
    return boxes.sort((a, b) => b.clientHeight * b.clientWidth - a.clientHeight * a.clientWidth)[0];
  };
  const own = el ? (direction && inside(el)) || scrollerOf(el, vertical) : pageScrolls ? page : inside(page);
  const box = own ?? page;
  const [left, top] = [box.scrollLeft, box.scrollTop];
  if (direction) {
    const by = (amount ?? 0.8 * (vertical ? box.clientHeight : box.clientWidth)) * (/up|left/.test(direction) ? -1 : 1);
    box.scrollBy({ [vertical ? "top" : "left"]: by, behavior: "instant" });
  } else {
    el?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
  }
  await nextFrame();
  const at = vertical ? box.scrollTop : box.scrollLeft;
  const spare = vertical ? box.scrollHeight - box.clientHeight : box.scrollWidth - box.clientWidth;
  const atEnd = /up|left/.test(direction ?? "") ? at <= 0 : at >= spare - 1;
  return {
    x: Math.round(box.scrollLeft),
    y: Math.round(box.scrollTop),
    moved: left !== box.scrollLeft || top !== box.scrollTop,
    atEnd,
  };
}
