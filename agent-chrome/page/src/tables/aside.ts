// Tables that are no part of a page's content: menus, filters and calendars beside it.

import { isWholePage, selfAndAncestors } from "../dom/tree.ts";
import { boxOf } from "../dom/visibility.ts";

const ASIDE = "aside,nav,[role=navigation],[role=complementary],[role=menu]";
const ASIDE_NAME = /^([a-z]+[-_])?(side[-_]?(bar|nav|menu)|sider|aside|date-?picker)$/i;
/** A sidebar takes less than this part of the page's width, and what stands beside it is at least twice as wide. */
const MAX_WIDTH = 0.34;
/** A narrower frame is a menu. */
const MIN_FRAME_WIDTH = 300;

export function isAside(el: Element): boolean {
  if (window !== top && innerWidth < MIN_FRAME_WIDTH) return true;
  const narrow = selfAndAncestors(el).filter((box) => !isWholePage(box) && boxOf(box).width < innerWidth / 2);
  return el.closest(ASIDE) !== null && narrow.includes(el)
    ? true
    : narrow.some((box) => isNamedAside(box) || isNarrowColumn(box));
}

function isNamedAside(box: Element): boolean {
  return [box.id, ...box.classList].some((name) => ASIDE_NAME.test(name));
}

function isNarrowColumn(box: Element): boolean {
  const own = boxOf(box);
  if (own.width >= innerWidth * MAX_WIDTH || box.matches("main,[role=main]")) return false;
  return [...(box.parentElement?.children ?? [])].some((sibling) => {
    const other = boxOf(sibling);
    const isBeside =
      (other.left >= own.right - 2 || other.right <= own.left + 2) && other.top < own.bottom && other.bottom > own.top;
    return isBeside && other.width >= 2 * own.width && sibling.textContent.trim() !== "";
  });
}
