import { tidy } from "../text/strings.ts";
import { childrenOf } from "./tree.ts";

/** The text that is drawn in `el`, on one line. Reading stops once it is past `most` characters. */
export function textOf(el: Element, most: number = 2000): string {
  let text = "";
  readChildren(el);
  return tidy(text);

  function readChildren(parent: Element): void {
    for (const node of childrenOf(parent)) {
      if (text.length > most) return;
      if (node instanceof Text) text += node.data.replace(/\s+/g, " ");
      if (!(node instanceof Element) || node.matches("script,style,select,textarea,title,desc")) continue;
      const style = getComputedStyle(node);
      if (style.display === "none" || style.visibility !== "visible") continue;
      const gap = style.display.startsWith("inline") && node.localName !== "br" ? "" : " ";
      text += gap;
      readChildren(node);
      text += gap;
    }
  }
}

/** The texts of the element's own text nodes, without those of the elements in it. */
export function ownTexts(el: Element): string[] {
  return [...el.childNodes].filter((node) => node instanceof Text).map((node) => node.data);
}

/** The values of some attributes, with "" for one that is missing. */
export function attributesOf(el: Element | null | undefined, names: string[]): string[] {
  return names.map((name) => el?.getAttribute(name) ?? "");
}
