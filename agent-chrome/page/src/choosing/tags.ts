// The tags in which a drop-down shows several chosen options.

import { presentIn } from "../dom/presence.ts";
import { isWithin, selfAndAncestors } from "../dom/tree.ts";
import { tried } from "../moves/hands.ts";
import type { Work } from "../widgets/opening.ts";
import { clears, fieldsOf } from "../widgets/widget.ts";
import { type Option, optionsIn } from "./options.ts";

export interface Tag {
  text: string;
  words: Element;
  /** The cross that takes it out. */
  cross: Element | undefined;
}

/** A tag's cross is no more boxes outward from its words. */
const MAX_LEVELS = 4;

export function tagsOf({ widget, popups }: Work): Tag[] {
  const open = popups.open();
  const onFace = optionsIn([widget.shell]).filter(({ words }) => !open.some((popup) => isWithin(words, popup)));
  const tags = onFace.map((option) => toTag(option, widget.shell));
  return tags.filter(({ text }) => text && !/^\+ ?\d+( ?\.\.\.)?$/.test(text));
}

function toTag({ words, text }: Option, shell: Element): Tag {
  const bare = text.replace(/^[×✕✖]\s*|\s*([×✕✖]|Remove item)$/g, "");
  const own = selfAndAncestors(words, MAX_LEVELS).filter((box) => box !== shell && isWithin(box, shell));
  const boxes = own.filter(
    (box) => /tag|chip|choice|token|item|label|value/i.test(box.className) && optionsIn([box]).length <= 2,
  );
  const cross = boxes.flatMap((box) => presentIn(box)).find((el) => clears(el) && !isWithin(words, el));
  return { text: bare, words, cross: clears(words) ? words : cross };
}

/** Takes a tag out: by its cross, or else by marking it and pressing Backspace. */
export async function removeTag({ hands, widget }: Work, { words, cross }: Tag): Promise<void> {
  if (cross) {
    await tried(hands.click(cross));
    return;
  }
  if (await tried(hands.click(words))) await tried(hands.press(fieldsOf(widget).at(0) ?? words, "Backspace"));
}
