import { wasRestyledWithin } from "../dom/changes.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { boxOf, isSameBox } from "../dom/visibility.ts";
import { nextFrame } from "../dom/waiting.ts";

/** A script that moves something sets its style at least this often. */
const RECENTLY_MS = 120;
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
