// Fills what is not a plain field, or has turned out not to be one.

import { fillDate, pickInFrame } from "../dates/dating.ts";
import { looksLikeDate, parseMoments } from "../dates/moments.ts";
import { presentIn } from "../dom/presence.ts";
import { isWholePage } from "../dom/tree.ts";
import { untilQuiet } from "../dom/waiting.ts";
import { readBack } from "../input/read-back.ts";
import type { Hands, Outcome } from "../moves/hands.ts";
import { elementOf, idOf } from "../naming/refs.ts";
import { isEditable, takesText } from "../naming/roles.ts";
import { isSecret } from "../naming/secrets.ts";
import { EDITABLE } from "../naming/stand-ins.ts";
import { Refusal } from "../refusal.ts";
import { slide, sliderAround } from "../sliders/slider.ts";
import { leave, workOn } from "./opening.ts";

/** No mask is longer. */
const MAX_RETYPED_LENGTH = 64;

/** Whether filling the element takes more than putting text into it. */
export function needsJob(el: Element, text: string, commit: boolean): boolean {
  if (el.matches("iframe") || sliderAround(el)) return true;
  if (!commit || el.matches("textarea,select") || isEditable(el) || isSecret(el)) return false;
  if (el instanceof HTMLInputElement && !/^(text|search|tel)$/.test(el.type)) return false;
  return parseMoments(text) !== null || (takesText(el) && looksLikeDate(text));
}

export function fillWidget(hands: Hands, el: Element, text: string): Promise<Outcome> {
  if (el.matches("iframe")) return hands.inFrame(el, { kind: "fill", text });
  if (isWholePage(el)) return fillFrame(hands, text);
  const slider = sliderAround(el);
  return slider ? slide(hands, el, slider, text) : fillDate(hands, el, text);
}

/** This frame is an editor, or a picker. */
async function fillFrame(hands: Hands, text: string): Promise<Outcome> {
  const editable = isEditable(document.body) ? document.body : presentIn(document.body, EDITABLE).at(0);
  if (editable) return hands.fill(editable, text);
  const moments = parseMoments(text);
  if (moments) return pickInFrame(hands, moments);
  throw new Refusal("NOT_ACTIONABLE", "that frame is no editor; name the field in it");
}

/** Whether a field that has not kept a text may keep it when it is typed key by key. */
export function mayNeedKeys(id: number, text: string): boolean {
  const el = elementOf(id);
  if (!(el instanceof HTMLInputElement) || !/^(text|tel|search|password)$/.test(el.type)) return false;
  const fits = el.maxLength < 0 || text.length <= el.maxLength;
  return fits && text.length <= MAX_RETYPED_LENGTH && /^\P{Cc}+$/u.test(text);
}

/** Types key by key, as masks need. An amount is also tried with a decimal comma. */
export function retype(hands: Hands, el: HTMLInputElement, text: string, commit: boolean): Promise<Outcome> {
  const spellings = /^-?\d+\.\d+$/.test(text) ? [text, text.replace(".", ",")] : [text];
  return workOn(hands, el, async (work) => {
    let refusal: unknown;
    for (const spelling of spellings) {
      el.focus();
      // A mask moves the caret a moment after the focus.
      await hands.settle();
      await untilQuiet(100);
      el.select();
      if (el.value) await hands.press(el, "Backspace");
      for (const key of spelling) {
        await hands.type(el, key);
        await hands.settle();
      }
      if (commit) await leave(work);
      await hands.settle();
      try {
        return { value: readBack(idOf(el), text).value };
      } catch (error) {
        refusal ??= error;
      }
    }
    throw refusal;
  });
}
