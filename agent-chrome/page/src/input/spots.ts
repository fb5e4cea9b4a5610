// The part of an element that a click is meant for, where that is not just its middle.

/** A part of the element, words in it, or a bare point from its top left corner, where nothing else may be. */
export type Spot = Element | Range | { dx: number; dy: number };

let spots = new WeakMap<Element, Spot>();

export function preferSpot(el: Element, spot: Spot | null): void {
  if (spot) spots.set(el, spot);
  else spots.delete(el);
}

export function spotOn(el: Element): Spot | undefined {
  return spots.get(el);
}

/** Whether a click on the element is cancelled if it comes to any other, even one inside it. */
export function isAimedAtBareSpot(el: Element): boolean {
  const spot = spots.get(el);
  return spot !== undefined && "dx" in spot;
}

/** A spot belongs to the target or move that has named it. */
export function forgetSpots(): void {
  spots = new WeakMap();
}
