import { wasRestyledWithin } from "../dom/changes.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { boxOf, isSameBox } from "../dom/visibility.ts";
import { nextFrame } from "../dom/waiting.ts";

/** A script that moves something sets its style at least this often. */
const RECENTLY_MS = 120;
/** Two frames, in which a script that fades a box has set its style again. */
const FRAMES_MS = 40;
/** Anything lower is a ripple or an arrow. */
const MIN_PANEL_HEIGHT = 18;
/** Keys of a keyframe that move nothing. */
const STILL_PROPERTIES = /offset|easing|composite|color|shadow|opacity|outline|background/i;

/** Waiting for a frame costs 17 ms, so it is done only where something hints at movement. */
export async function isMoving(el: Element): Promise<boolean> {
  const path = selfAndAncestors(el);
  const isAnimated = path.some((part) => part.getAnimations().some(movesThings));
  if (!isAnimated && !path.some((part) => wasRestyledWithin(part, RECENTLY_MS))) return false;
  const before = boxOf(el);
  for (let frames = isAnimated ? 3 : 2; frames > 0; frames--) {
    await nextFrame();
    if (!isSameBox(before, boxOf(el))) return true;
  }
  return false;
}

function movesThings(animation: Animation): boolean {
  if (animation.playState !== "running" || !(animation.effect instanceof KeyframeEffect)) return false;
  const properties = animation.effect.getKeyframes().flatMap(Object.keys);
  return properties.some((property) => !STILL_PROPERTIES.test(property));
}

/** Whether a box slides or fades, or a large part of it does. */
export function isAnimating(box: Element): boolean {
  const outer = selfAndAncestors(box, 4);
  if (outer.some((part) => part.hasAttribute("style") && wasRestyledWithin(part, FRAMES_MS))) return true;
  const animations = [...box.getAnimations({ subtree: true }), ...outer.flatMap((part) => part.getAnimations())];
  return animations.some((animation) => {
    const { effect } = animation;
    if (!(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement) return false;
    const ends = effect.getTiming().iterations !== Infinity && animation.playState === "running";
    const isLarge =
      outer.includes(effect.target) ||
      (boxOf(effect.target).height > MIN_PANEL_HEIGHT && !effect.target.closest("button,[class*=ripple i]"));
    return ends && isLarge && (movesThings(animation) || effect.getKeyframes().some((frame) => "opacity" in frame));
  });
}
