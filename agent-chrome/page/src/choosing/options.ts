// The options in a list that a library draws.

import { scrollBox, scrollerOf } from "../dom/scrolling.ts";
import { ownTexts, textOf } from "../dom/text.ts";
import { isVisible } from "../dom/visibility.ts";
import { checkedOf } from "../naming/states.ts";

export const OPTIONS = "[role=option],[role=menuitem],[role=menuitemradio],[role=menuitemcheckbox],[role=treeitem]";
/** Ends the scrolling of a list that grows without end. */
const MAX_SCROLL_STEPS = 2000;

export function optionsIn(popup: Element): Element[] {
  for (const selector of [OPTIONS, "[role=radio],[aria-selected]", "li,dd"]) {
    const innermost = [...popup.querySelectorAll(selector)].filter(
      (el) => isVisible(el) && !el.querySelector(selector),
    );
    if (innermost.length) return innermost;
  }
  return [...popup.querySelectorAll("*")].filter((el) => ownTexts(el).some((text) => text.trim()) && isVisible(el));
}

export function drawnOptionText(option: Element): string {
  return textOf(option, 300);
}

export function isChosen(option: Element): boolean {
  const tickBox = option.querySelector("input[type=checkbox],input[type=radio]");
  if (tickBox) return checkedOf(tickBox) === true;
  const stated = option.closest("[aria-selected]")?.getAttribute("aria-selected") ?? checkedOf(option)?.toString();
  if (stated) return stated === "true";
  return [option, option.parentElement].some((part) =>
    /(^|[-_ ])selected($| )/.test(part?.getAttribute("class") ?? ""),
  );
}

/** The first option that fits, scrolling through a list that draws only some. */
export async function seekOption(popup: Element, fits: (option: Element) => boolean): Promise<Element | undefined> {
  const drawn = optionsIn(popup);
  let found = drawn.find(fits);
  const box = scrollerOf(drawn[0], "vertical");
  if (found || !box) return found;
  const scrollsMostOfPage = !popup.contains(box) && box.clientHeight >= innerHeight * 0.8;
  if (scrollsMostOfPage) return undefined;
  let top = 0;
  for (let steps = 0; !found && steps < MAX_SCROLL_STEPS && top < box.scrollHeight; steps++) {
    await scrollBox(box, { top: top });
    found = optionsIn(popup).find(fits);
    top += box.clientHeight;
  }
  return found;
}
