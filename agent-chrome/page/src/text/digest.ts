const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;
const GOLDEN_RATIO = 0x9e3779b1;

/** A 64-bit checksum, to tell whether text has changed. `crypto.subtle` is missing on plain http pages. */
export function digestOf(text: string): string {
  let high = FNV_OFFSET;
  let low = text.length;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    high = Math.imul(high ^ code, FNV_PRIME);
    low = Math.imul((low << 5) ^ (low >>> 27) ^ code, GOLDEN_RATIO);
  }
  return `${(high >>> 0).toString(16)}-${(low >>> 0).toString(16)}`;
}
