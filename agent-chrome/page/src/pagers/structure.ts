// A pager in any language, known by how it is built: by where its links lead, or by its symmetry.

import { ancestorsOf, follows } from "../dom/tree.ts";
import { isUsable, usableAround } from "../naming/roles.ts";
import { looksDisabled } from "../naming/states.ts";
import { isOtherAction, type Ways, works } from "./controls.ts";
import { pageNumberOf } from "./numbers.ts";
import { captionOf } from "./parts.ts";

const PAGE_PARAMETER = /^(p|pg|pn|.*page(?!_?(size|len|count)).*)$/i;
const OFFSET_PARAMETER = /offset|start(?!_?(date|time))|skip|from$/i;

/** A parameter that tells this page's address from a link's. */
export interface Step {
  name: string;
  /** Null if this page's address lacks it. */
  from: string | null;
  to: string;
}

/** The parameters that a link to this same listing changes. */
export function stepsOf(part: Element): Step[] {
  const link = usableAround(part);
  if (!(link instanceof HTMLAnchorElement) || !URL.canParse(link.href)) return [];
  const [here, there] = [new URL(location.href), new URL(link.href)];
  if (here.origin + here.pathname !== there.origin + there.pathname) return [];
  const steps = [...there.searchParams].map(([name, to]) => ({ name, from: here.searchParams.get(name), to }));
  return steps.filter(({ from, to }) => from !== to);
}

/** How many pages a link leads on; 0 if that is not known. */
function pagesAhead(part: Element, drawn: number): number {
  for (const { name, from, to } of stepsOf(part)) {
    if (!/^\d+$/.test(to)) continue;
    if (PAGE_PARAMETER.test(name)) return Number(to) - Number(from ?? 1);
    if (OFFSET_PARAMETER.test(name) && drawn > 1) return (Number(to) - Number(from ?? 0)) / drawn;
  }
  return 0;
}

export function waysByLinks(parts: Element[], drawn: number): Ways | undefined {
  const next = parts.find((part) => pagesAhead(part, drawn) === 1);
  const back = parts.filter((part) => pagesAhead(part, drawn) < 0 && isOnLaterPage(part));
  return next || back.length ? { next, back } : undefined;
}

function isOnLaterPage(part: Element): boolean {
  return stepsOf(part).some(({ from }) => from !== null);
}

/**
 * Two or four like controls, of which the first half leads back and the second on. On the first page only the second half
 * works, and on the last only the first.
 */
export function waysBySymmetry(parts: Element[], isFirst: boolean, isLast: boolean): Ways | undefined {
  const controls = [
    ...new Set(
      parts
        .filter((part) => isWordOrIcon(part) && !isOtherAction(part) && !part.closest("th,[role=columnheader]"))
        .map(usableAround),
    ),
  ];
  for (const control of controls) {
    const wrappers = ancestorsOf(control, 3);
    const groups = wrappers.map((box) => controls.filter((other) => box.contains(other)));
    const group = groups.find((members) => members.length > 1) ?? [];
    if (group.length !== 2 && group.length !== 4) continue;
    const half = group.length / 2;
    const fits = group.every((member, at) => works(member) === (at < half ? !isFirst : !isLast));
    if (fits && follows(group[half], group[0])) return { next: group[half], back: group.slice(0, half) };
  }
  return undefined;
}

function isWordOrIcon(part: Element): boolean {
  const control = usableAround(part);
  const isControl = isUsable(control) || looksDisabled(part);
  return (
    isControl &&
    !control.matches("input:not([type=button],[type=submit],[type=image]),select,[role=combobox]") &&
    !pageNumberOf(part) &&
    !/\d/.test(captionOf(part))
  );
}
