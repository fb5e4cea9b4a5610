// Small changes to text. Nothing in this folder touches the page.

/** Text on one line. Control characters go, because two of them mark refs. */
export function tidy(text: string | null | undefined): string {
  return (text ?? "").replace(/[\s\p{Cc}]+/gu, " ").trim();
}

/** At most `most` characters, with no half of a character at the cut. */
export function clip(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;
}

/** Text for loose comparison. Chinese buttons are often spaced out, as in "查 询". */
export function squash(text: string): string {
  return text.replace(/[\s\u200b]+/g, "").toLowerCase();
}

/** A label less its colon and its "required" star. */
export function bareLabel(text: string): string {
  return text.replace(/^[*＊\s]+|[*＊:：\s]+$/g, "");
}

/** Page text in which nothing can be taken for a ref. */
export function escapeRefs(text: string): string {
  return text.replace(/\[(\d+)\](?= [a-z|])/g, "［$1］");
}

/** Page text in quotes. */
export function quote(text: string): string {
  return JSON.stringify(escapeRefs(text));
}

/** A ref in text. The driver turns what stands between the marks into the session's number. */
export function refMark(id: number): string {
  return `[\u0001${id}\u0002]`;
}

export function hasLetterOrDigit(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text);
}
