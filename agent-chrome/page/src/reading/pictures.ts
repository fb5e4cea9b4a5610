// What is known of a small picture that has no text: an icon's name, or a swatch's colour.

import { classOf } from "../dom/presence.ts";
import { attributesOf } from "../dom/text.ts";
import { clip, escapeRefs, tidy } from "../text/strings.ts";

const MAX_ICON_SIZE = 48;
const MIN_SWATCH_SIZE = 6;
/** The part of a class that names an icon, as in "fa-trash" or "el-icon-warning". */
const ICON_CLASS =
  /(?:^| )(?:[\w]+-)*?(?:fa|bi|mdi|ri|icon|anticon|glyphicon|lucide)-(?!(?:solid|regular|fw|lg|sm|\dx|wrapper)\b)([a-z][\w-]*)/i;

/** A note for a snapshot; "" for anything else. */
export function pictureNote(el: Element, style: CSSStyleDeclaration): string {
  const isEmpty = el.localName === "svg" || !el.hasChildNodes();
  if (!isEmpty || el.matches("br,hr,td,th,input,img[alt='']")) return "";
  const { width, height } = el.getBoundingClientRect();
  if (Math.max(width, height) > MAX_ICON_SIZE || Math.min(width, height) < MIN_SWATCH_SIZE) return "";
  const colour = swatchColour(el, style);
  if (colour) return ` (colour: ${[statedName(el), colour].filter(Boolean).join(" ")}) `;
  const name = statedName(el) || (isAmongWords(el) ? iconName(el) : "");
  return name ? ` (icon: ${name}) ` : "";
}

function statedName(el: Element): string {
  const names = [...attributesOf(el, ["aria-label", "title"]), el.querySelector("title")?.textContent];
  return escapeRefs(clip(names.map(tidy).find(Boolean) ?? "", 60));
}

/** Other icons are ornaments, which would only make a snapshot longer. */
function isAmongWords(el: Element): boolean {
  const hasWords = (node: Node | null): boolean => node instanceof Text && /\S/.test(node.data);
  return hasWords(el.previousSibling) || el.parentElement?.matches("td,p") === true;
}

function iconName(el: Element): string {
  const file = /([\w-]+)\.\w+(\?|$)/.exec(el.getAttribute("src") ?? "")?.[1];
  const symbol = el.querySelector("use")?.href.baseVal.split("#").at(-1);
  const name = el.getAttribute("data-icon") ?? ICON_CLASS.exec(classOf(el))?.[1] ?? symbol ?? file;
  return escapeRefs(clip(tidy(name), 40));
}

/** The colour of an empty box, as #rrggbb. */
export function swatchColour(el: Element, style: CSSStyleDeclaration = getComputedStyle(el)): string {
  const channels = /^rgb\((\d+), (\d+), (\d+)\)$/.exec(style.backgroundColor)?.slice(1);
  const isOwn =
    /background/.test(el.getAttribute("style") ?? "") || /swatch|colou?r|legend|dot|status/i.test(classOf(el));
  if (!channels || !isOwn || el.hasChildNodes() || style.backgroundImage !== "none") return "";
  return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, "0")).join("")}`;
}
