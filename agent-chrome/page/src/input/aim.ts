// Finds a point at which input reaches an element.

import { elementAt, isWithin } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { mention, unchangedElement } from "../naming/describe.ts";
import { faceOf } from "../naming/faces.ts";
import { hasForbiddingCursor, isDisabled } from "../naming/states.ts";
import type { Obstacle } from "../refusal.ts";
import { landsOn, type Point, pointsOn, pointsOnSpot } from "./hits.ts";
import { isMoving } from "./movement.ts";
import { spotOn } from "./spots.ts";

export type Aimed = { point: Point } | Obstacle;

/**
 * A point that hits the element, or what stands in the way for now.
 * With `center`, it is scrolled to the middle even if it is in view.
 */
export async function aim(id: number, mustBeEnabled: boolean, center: boolean): Promise<Aimed> {
  const el = unchangedElement(id);
  const face = faceOf(el);
  if (!isVisible(face)) return { obstacle: "it is hidden" };
  if (mustBeEnabled && (isDisabled(el) || hasForbiddingCursor(face))) return { obstacle: "it is disabled" };
  if (await isMoving(face)) return { obstacle: "it is moving" };

  // A sticky bar may cover it at one scroll position and not at another.
  const positions: (ScrollLogicalPosition | null)[] = [center ? "center" : null, "center", "end", "start"];
  let cover: Element | null = null;
  for (const position of positions) {
    if (position) (partMeant(el) ?? face).scrollIntoView({ block: position, inline: position, behavior: "instant" });
    const points = pointsOnSpot(el) ?? pointsOn(face);
    const point = points.find((one) => landsOn(el, one));
    if (point) return { point };
    if (points.length && (position === "center" || !cover)) cover = elementAt(points[0].x, points[0].y);
  }
  if (!cover) return { obstacle: "it is outside the viewport, and scrolling does not bring it in" };
  if (isWithin(face, cover)) return { obstacle: "it takes no mouse events" };
  return { obstacle: `it is covered by ${mention(cover)}` };
}

function partMeant(el: Element): Element | null {
  const spot = spotOn(el);
  if (spot instanceof Range) return spot.startContainer.parentElement;
  return spot instanceof Element && spot.isConnected ? spot : null;
}
