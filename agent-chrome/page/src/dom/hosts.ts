// Where the driver should look for closed shadow roots, which no script can see.

import { allRoots, hostCandidatesIn, shadowOf } from "./tree.ts";

/** Besides custom elements, only these can have a shadow root. */
const HOST_TAGS = /^(div|span|p|section|article|aside|main|nav|header|footer|blockquote|body|h[1-6])$/;
/** From this many elements on, asking the browser about each takes too long. */
const LARGE_PAGE = 1000;

/** Elements that may host a closed shadow root. On a large page, only those that show signs of one. */
export function possibleHosts(): Element[] {
  const roots = allRoots();
  const size = roots.reduce((sum, root) => sum + root.querySelectorAll("*").length, 0);
  return roots.flatMap(hostCandidatesIn).filter((el) => mayBeHost(el, size >= LARGE_PAGE) && !shadowOf(el));
}

function mayBeHost(el: Element, mustBeEmpty: boolean): boolean {
  const tag = el.localName;
  if (tag.includes("-")) return true;
  if (!HOST_TAGS.test(tag)) return false;
  return !mustBeEmpty || (!el.firstElementChild && !el.textContent.trim());
}
