// Finds an element by its hints. Two of them must agree on it, and nothing may speak against it.

import { CONTROLS } from "../dom/selectors.ts";
import { isWithin, queryAll } from "../dom/tree.ts";
import { select, type Target } from "../finding/matches.ts";
import { openModals } from "../finding/modals.ts";
import { rowsWithCell, scopesIn } from "../finding/rows.ts";
import { describe, type Described } from "../naming/describe.ts";
import { isShown } from "../naming/faces.ts";
import { elementOf } from "../naming/refs.ts";
import { roleOf } from "../naming/roles.ts";
import { squash } from "../text/strings.ts";
import { COMMITS, SIDES } from "../words/intents.ts";
import { NEGATION } from "../words/words.ts";
import { IDENTITIES } from "./attributes.ts";
import { type Hints, namesBeside, sidesOf } from "./hints.ts";
import { wordingOf } from "./wordings.ts";

/** What one hint fits. One that is not `telling` only backs another up. */
interface Vote {
  elements: Element[];
  isTelling: boolean;
}

/** Among more elements of one kind, nothing is guessed. */
const MAX_CANDIDATES = 2000;

export function findByHints(target: Target, hints: Hints, within: number | null): Described | null {
  const candidates = candidatesFor(target, hints, within === null ? null : elementOf(within));
  if (candidates.length > MAX_CANDIDATES) return null;
  const wordings = new Map(candidates.map((el) => [el, wordingOf(el, Boolean(hints.drawn))]));
  const bySelectors = (hints.selectors ?? []).map((selector) => select(selector, null));
  // Being the one newcomer only backs up an identity. A rewording is new too, and must not count twice.
  const isIdentity = (selector: string): boolean => IDENTITIES.some((attribute) => selector.includes(`[${attribute}=`));
  const hasIdentity = (hints.selectors ?? []).some(
    (selector, at) => isIdentity(selector) && bySelectors[at].length > 0,
  );
  const votes: Vote[] = [
    ...bySelectors.map((elements) => ({ elements, isTelling: true })),
    { elements: candidates.filter((el) => isRewording(hints, wordings.get(el) ?? "")), isTelling: true },
    {
      elements: hasIdentity ? candidates.filter((el) => isNew(hints, wordings.get(el) ?? "")) : [],
      isTelling: false,
    },
    { elements: hints.looks ? select(hints.looks, null) : [], isTelling: false },
    {
      elements: target.row ? candidates.filter((el) => roleOf(el) === hints.role) : inItsPlace(hints, candidates),
      isTelling: false,
    },
  ];
  const votesFor = (el: Element): Vote[] =>
    votes.filter(({ elements }) => elements.includes(el) && elements.every((other) => areNested(el, other)));
  const agreed = candidates.filter((el) => votesFor(el).length > 1 && votesFor(el).some((vote) => vote.isTelling));
  const [best] = agreed.toSorted((a, b) => votesFor(b).length - votesFor(a).length);
  if (!best || agreed.some((other) => !areNested(best, other))) return null;

  const isDisputed = bySelectors.some((elements) => elements.length > 0 && !elements.includes(best));
  return isDisputed || isAnother(best, hints) || meansOtherwise(hints, wordings.get(best) ?? "")
    ? null
    : describe(best);
}

function candidatesFor(target: Target, hints: Hints, scope: Element | null): Element[] {
  const rows = target.row ? rowsWithCell(target.row, scope) : [];
  if (target.row && rows.length !== 1) return [];
  const scopes = target.row ? scopesIn(rows[0], target.column) : [scope ?? openModals().at(-1) ?? null];
  const ofItsTag = scopes.flatMap((part) => select(hints.tag, part));
  // Whether a box is known to take clicks depends on when it is asked.
  const kindOf = (role: string): string => (role === "clickable" ? "generic" : role);
  return ofItsTag.filter((el) => kindOf(roleOf(el)) === kindOf(hints.role) && isShown(el));
}

/** A drawn control is several boxes, one within the other. */
function areNested(one: Element, other: Element): boolean {
  return isWithin(one, other) || isWithin(other, one);
}

function wasAnothers(hints: Hints, wording: string): boolean {
  return wording !== hints.wording && [hints.after, hints.before, ...(hints.others ?? [])].includes(wording);
}

/** No other control of its kind was known by these words. */
function isNew(hints: Hints, wording: string): boolean {
  return wording !== "" && !wasAnothers(hints, wording);
}

/** Words were added or taken away. One that is swapped, as in "Export CSV" and "Export PDF", may be another control. */
function isRewording(hints: Hints, wording: string): boolean {
  const [was, now] = [squash(hints.wording ?? ""), squash(wording)];
  return was !== "" && now.length > 1 && !wasAnothers(hints, wording) && (now.includes(was) || was.includes(now));
}

function inItsPlace({ after = "", before = "" }: Hints, candidates: Element[]): Element[] {
  if (!after && !before) return [];
  const controls = queryAll(CONTROLS);
  return candidates.filter((el) => namesBeside(sidesOf(el, controls)).join("\n") === `${after}\n${before}`);
}

/** It has an identity of its own, which is not the one that was noted. */
function isAnother(el: Element, { selectors = [] }: Hints): boolean {
  const differs = (attribute: string): boolean =>
    el.hasAttribute(attribute) && selectors.some((noted) => noted.includes(`[${attribute}=`) && !el.matches(noted));
  return IDENTITIES.some(differs);
}

/** Such as "Reject" where "Approve" was, the end of a period for its start, or another year. */
function meansOtherwise(hints: Hints, wording: string): boolean {
  const [was, now] = [squash(hints.wording ?? ""), squash(wording)];
  const sideOf = (text: string): number => SIDES.findIndex((side) => side.test(text));
  const hasChangedSides = sideOf(was) >= 0 && sideOf(now) >= 0 && sideOf(was) !== sideOf(now);
  const commitsAnew = (now.match(COMMITS) ?? []).some((word) => !was.includes(word));
  const numbersIn = (text: string): string => text.match(/\d+/g)?.join() ?? "";
  return (
    wasAnothers(hints, wording) ||
    hasChangedSides ||
    (commitsAnew && hints.role !== "textbox") ||
    numbersIn(was) !== numbersIn(now) ||
    NEGATION.test(hints.wording ?? "") !== NEGATION.test(wording)
  );
}
