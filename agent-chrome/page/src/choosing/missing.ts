import { mention } from "../naming/describe.ts";
import { quote } from "../text/strings.ts";

const MAX_OPTIONS_LISTED = 50;

/** The message for an option that a drop-down does not have. */
export function noSuchOption(el: Element, wanted: string, offered: string[]): string {
  const problem = `${mention(el)} has no option ${quote(wanted)}`;
  if (!offered.length) return `${problem}; it shows no options`;
  const listed = offered.slice(0, MAX_OPTIONS_LISTED).map(quote).join(", ");
  const unlisted = offered.length - MAX_OPTIONS_LISTED;
  return `${problem}; its options are ${listed}${unlisted > 0 ? ` and ${unlisted} more` : ""}`;
}
