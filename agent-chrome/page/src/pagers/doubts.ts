// Things near a table that may be its pager, and were not understood.

import { attributesOf, textOf } from "../dom/text.ts";
import { ancestorsOf, follows } from "../dom/tree.ts";
import { mention } from "../naming/describe.ts";
import { usableAround } from "../naming/roles.ts";
import { looksDisabled } from "../naming/states.ts";
import { isPlainLink } from "../reach/loads.ts";
import type { Sign } from "../tables/listing.ts";
import { parseCount } from "../text/numbers.ts";
import { quote } from "../text/strings.ts";
import { CUT_SHORT, TO_ALL_ROWS } from "../words/words.ts";
import { isOtherAction, type Pager, saysBack, wordingsOfPart, works } from "./controls.ts";
import { isInMarkedPager } from "./evidence.ts";
import { countsUp } from "./jumps.ts";
import { hasUsableRun, pageNumberOf, pageNumbersAmong } from "./numbers.ts";
import { captionOf, isBelow, isNear } from "./parts.ts";
import { guessedPosition, type Position } from "./position.ts";
import { stepsOf, waysBySymmetry } from "./structure.ts";

/** As many rows as this are more often a page than all that there is. */
const PAGE_SIZES = [10, 12, 15, 20, 25, 30, 40, 50, 100, 200, 250, 500, 1000];
const MIN_PAGE_SIZE = 5;
const CURSOR_PARAMETER = /page|offset|start(?!_?(date|time))|skip|cursor|next|after|marker|^p$/i;
const SIZE_PARAMETER = /size|per_?page|limit|len/i;

/** For a table that has no pager that was understood. `parts` are all that could be one's controls. */
export function doubtsAbout(table: Element, parts: Element[], drawn: number): Sign[] {
  if (!drawn) return [];
  const near = parts.filter((part) => isNear(part, table));
  const controls = near.filter((part) => works(part) && !isOtherAction(part));
  const numbers = pageNumbersAmong(near);
  const suspect =
    parts.find((part) => works(part) && isInMarkedPager(part, table) && near.includes(part) && mayLeadOn(part)) ??
    (hasUsableRun(numbers) ? numbers[0] : undefined) ??
    controls.find((part) => countsUp(part) && isBelow(part, table)) ??
    controls.find((part) => stepsOf(part).some(({ name }) => isCursor(name)) && mayLeadOn(part)) ??
    controls.find((part) => standsBesideCount(part, table, drawn)) ??
    waysBySymmetry(
      near.filter((part) => isBelow(part, table) && drawn >= MIN_PAGE_SIZE),
      true,
      false,
    )?.next ??
    near.find((part) => works(part) && TO_ALL_ROWS.test(captionOf(part)) && isBelow(part, table) && !opensMenu(part)) ??
    controls.find((part) => isBelow(part, table) && isUnexplained(part) && mayBeForMore(part, drawn));
  return suspect ? [doubtOf(suspect)] : [];
}

/** A pager with only a way on cannot say that this is its first page, but the address may. */
export function doubtsAboutStart(pager: Pager): Sign[] {
  if (!pager.next || pager.back || pager.page !== null) return [];
  const step = stepsOf(pager.next).find(({ name, from }) => isCursor(name) && from && !/^[01]$/.test(from));
  return step
    ? [
        {
          name: "start",
          detail: `the address has ${step.name}=${step.from?.slice(0, 40)}, so this may not be the first page`,
        },
      ]
    : [];
}

/** A pager that shows no way on which is known may have one that is not, after its current page. */
export function doubtsAboutEnd(
  { anchor, next, back }: Pager,
  parts: Element[],
  position: Position,
  drawn: number,
): Sign[] {
  const isCounted = position.pageCount !== null || position.total !== null;
  if (next || !anchor || isCounted || (looksDisabled(anchor) && !pageNumberOf(anchor))) return [];
  // Its words say "next", and nothing shows that it is spent, or that it can be clicked.
  const isInertWayOn = !back && !pageNumberOf(anchor) && !saysBack(anchor) && PAGE_SIZES.includes(drawn);
  if (isInertWayOn) return [doubtOf(anchor)];
  const wrapper = ancestorsOf(anchor, 3).find((box) => parts.some((part) => part !== anchor && box.contains(part)));
  const later = parts.filter((part) => wrapper?.contains(part) && follows(part, anchor) && works(part));
  const suspect = later.find((part) =>
    pageNumberOf(part) ? pageNumberOf(part) > (position.page ?? Infinity) : mayLeadOn(part) && !saysBack(part),
  );
  return suspect ? [doubtOf(suspect)] : [];
}

function doubtOf(part: Element): Sign {
  return { name: "pager", detail: `${mention(usableAround(part))} may lead to more rows` };
}

function isCursor(name: string): boolean {
  return CURSOR_PARAMETER.test(name) && !SIZE_PARAMETER.test(name);
}

/** A pager of one page still has a number 1, a box, a list of sizes and a way to refresh. */
function mayLeadOn(part: Element): boolean {
  const control = usableAround(part);
  if (control.matches("input:not([type=button],[type=image]),select,[role=combobox],[aria-haspopup]")) return false;
  if (pageNumberOf(part)) return pageNumberOf(part) === 2;
  const names = [control, part, ...part.querySelectorAll("*")].map((el) => el.getAttribute("class")).join(" ");
  return !isOtherAction(part) && !/\d/.test(captionOf(part)) && !/load|refresh|select|size|down|caret/i.test(names);
}

/** "1 / 7" or "1-20 (137)", with a control beside it. */
function standsBesideCount(part: Element, table: Element, drawn: number): boolean {
  const wrappers = ancestorsOf(part, 3).filter((box) => !box.contains(table));
  const beside = [part.previousSibling, part.nextSibling].map((node) => node?.textContent ?? "");
  return [...wrappers.map((box) => textOf(box, 100)), ...beside].some((text) => {
    const { page, pageCount, total } = text.length < 100 ? guessedPosition(text, drawn) : {};
    return (page === 1 && (pageCount ?? 0) > 1 && isBelow(part, table)) || (total ?? 0) > drawn;
  });
}

function opensMenu(part: Element): boolean {
  return usableAround(part).matches("[aria-haspopup],[aria-expanded],[class*=dropdown]");
}

/** The table is as long as pages are, the button's code speaks of more, or its words are in no language that is listed. */
function mayBeForMore(part: Element, drawn: number): boolean {
  const code = attributesOf(usableAround(part), ["id", "class", "onclick"]).join(" ");
  return (
    PAGE_SIZES.includes(drawn) ||
    (drawn >= MIN_PAGE_SIZE && /more|next/i.test(code)) ||
    (drawn === MIN_PAGE_SIZE && /[^\p{ASCII}\P{L}]/u.test(captionOf(part)))
  );
}

/** A notice that only the first rows are shown. */
export function doubtsAboutCut(texts: string[], drawn: number): Sign[] {
  const notices = texts.flatMap((text) => CUT_SHORT.map((pattern) => pattern.exec(text)));
  const notice = notices.find((match) => parseCount(match?.[1]) === drawn);
  return notice ? [{ name: "rows", detail: `the page says ${quote(notice[0])}, so there may be more` }] : [];
}

/** A button whose words are in no list, and that does not plainly lead elsewhere. */
function isUnexplained(part: Element): boolean {
  const control = usableAround(part);
  if (control.matches("input:not([type=button],[type=submit]),select,textarea,summary,[role=checkbox],[role=tab]"))
    return false;
  const leadsElsewhere = isPlainLink(control) && !/\D2\D*$/.test(control.getAttribute("href") ?? "");
  return !leadsElsewhere && wordingsOfPart(part).some((words) => /\p{L}/u.test(words));
}
