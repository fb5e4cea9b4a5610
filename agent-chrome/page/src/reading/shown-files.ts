// Files that a page shows, and does not give: an embedded PDF, or a text that fills a tab.

import { nextChange } from "../dom/changes.ts";
import { saveAs } from "../dom/saving.ts";
import { queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { elementOf } from "../naming/refs.ts";

const FILE_URL = /^(blob:|data:application\/)|\.(pdf|ofd)([?#]|$)/i;

/** The URLs that have been given, or that were there before the click that is to bring a file. */
const passed = new Set<string>();

function urlOf(el: Element): string | null {
  if (!el.matches("embed,object")) return null;
  const url = el instanceof HTMLObjectElement ? el.data : (el as HTMLEmbedElement).src;
  return url && (FILE_URL.test(url) || /pdf|ofd/.test(el.getAttribute("type") ?? "")) ? url : null;
}

function shownFiles(): string[] {
  if (window === top && !/html/.test(document.contentType)) return [location.href];
  return queryAll("embed,object").flatMap((el) => (isVisible(el) && urlOf(el)) || []);
}

/** The URL of the file that an element embeds. */
export function embeddedFile(id: number): string | null {
  return urlOf(elementOf(id));
}

export function passShownFiles(): void {
  for (const url of shownFiles()) passed.add(url);
}

export function newShownFiles(): string[] {
  return [...new Set(shownFiles())].filter((url) => !passed.has(url));
}

export function saveShownFile(url: string): void {
  passed.add(url);
  saveAs(url, "");
}

/** Resolves once a copy that is to be printed has its pictures and fonts. */
export async function readyToPrint(): Promise<void> {
  while (document.readyState !== "complete") await nextChange(20);
  for (const image of document.images) image.loading = "eager";
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  await document.fonts.ready;
}
