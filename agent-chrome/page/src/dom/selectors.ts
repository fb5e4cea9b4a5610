// Kinds of element that several parts of the engine ask about.

export const FIELDS = "input:not([type=hidden]),select,textarea";
export const CONTROLS = `${FIELDS},button,a[href],[role=button],[role=combobox],[role=textbox]`;
export const TICKS = "input[type=checkbox],input[type=radio]";
export const ROWS = "tr,li,[role=row],[role=listitem]";
export const TABLES = "table,[role=table],[role=grid],[role=treegrid]";
export const READ_ONLY = "[readonly],[aria-readonly=true]";
export const CURRENT = "[aria-current]:not([aria-current=false])";

/** Tags whose content is never drawn. */
export const UNDRAWN_TAGS: ReadonlySet<string> = new Set([
  "script",
  "style",
  "noscript",
  "template",
  "head",
  "datalist",
]);
