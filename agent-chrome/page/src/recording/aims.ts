// How a step names the element that a person has used, or has pointed at.

import { TABLES } from "../dom/selectors.ts";
import { textOf } from "../dom/text.ts";
import { firstByPlace, type Nested, onlyMatchOf } from "../lasting/checking.ts";
import { type Hints, hintsFor } from "../lasting/hints.ts";
import { inRowOf } from "../lasting/in-rows.ts";
import { lastingTarget, valueTarget } from "../lasting/targets.ts";
import { labelsFor, wordingOf } from "../lasting/wordings.ts";
import { elementOf } from "../naming/refs.ts";
import { usableAround } from "../naming/roles.ts";
import { isSecret } from "../naming/secrets.ts";
import { bareLabel } from "../text/strings.ts";
import { shownTexts, widgetOf } from "../widgets/widget.ts";
import { type Field, fieldAround, isSameField } from "./fields.ts";

type Hinted = Nested & { hints?: Hints };

export interface Aim {
  /** Null if nothing tells the element from others. */
  target: Hinted | null;
  /** The target by its row, and the texts of that row. */
  inRow: Hinted | null;
  cells: string[];
  wording: string;
}

export function aimAt(el: Element): Aim {
  return aimWith(lastingTarget(el), el, false);
}

/** A label may float inside its field's box. */
export function isLabelledBy(el: Element, words: string): boolean {
  const labels = [...widgetOf(el).shell.querySelectorAll("label,legend,[class*=label i]")];
  return labels.some(
    (label) =>
      !label.closest("[class*=tag i],[class*=chip i],[class*=select i]:not(:has(input))") &&
      bareLabel(label.textContent) === words,
  );
}

export function aimAtField(field: Field): Aim {
  // What a drop-down has chosen stands where a label might, and is another next time.
  const shown = field.kind === "tick" ? [] : shownTexts(widgetOf(field.el), []);
  const isChosen = (label: string): boolean => shown.includes(label) && !isLabelledBy(field.el, label);
  for (const label of [...labelsFor(field.el), ...labelsFor(widgetOf(field.el).shell)].filter(
    (one) => !isChosen(one),
  )) {
    const found = onlyMatchOf({ label, exact: true });
    if (found && isSameField(field, found)) return { ...aimWith({ label, exact: true }, found, true), wording: label };
  }
  return aimWith(lastingTarget(field.el), field.el, true);
}

/** What stands beside something in a row is that row's data. */
function hintsInRow({ role, tag, wording }: Hints): Hints {
  return { role, tag, wording };
}

function aimWith(target: Nested | null, el: Element, isField: boolean): Aim {
  const hints = hintsFor(el, isField);
  const row = inRowOf(el, false);
  const inRow = row && { ...row.target, hints: hintsInRow(hints) };
  return {
    target: target?.row ? inRow : target && { ...target, hints },
    inRow,
    cells: row?.cells ?? [],
    wording: wordingOf(el, isField),
  };
}

/** `purpose` is what the step will do with the element. */
export function aimFor(id: number, purpose: "click" | "field" | "read"): Aim {
  const el = elementOf(id);
  if (purpose === "click") return aimAt(usableAround(el));
  if (purpose === "field") {
    const field = fieldAround(el);
    return field ? aimAtField(field) : aimAt(el);
  }
  const row = inRowOf(el, true);
  const wording = isSecret(el) ? "" : textOf(el, 200);
  return { target: valueTarget(el), inRow: row?.target ?? null, cells: row?.cells ?? [], wording };
}

/** For an op that was given a ref. A bare position is the last resort, and the node puts none into a flow. */
export function targetWithHints(el: Element): Hinted {
  const target = lastingTarget(el);
  if (!target) return firstByPlace([{ selector: el.localName }], el) ?? { selector: el.localName, nth: 0 };
  if (el.matches(TABLES)) return target;
  const hints = hintsFor(el, false);
  return { ...target, hints: target.row ? hintsInRow(hints) : hints };
}
