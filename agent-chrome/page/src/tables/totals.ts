// Whether a row of the body sums up others. A supplier may be named "Total", so its label alone does not decide.

import { bareLabel, squash } from "../text/strings.ts";
import { ALSO_A_NAME, PART_TOTAL, TOTAL } from "../words/words.ts";
import { lookOf } from "./cells.ts";
import type { DrawnRow } from "./listing.ts";

const MAX_LABEL_LENGTH = 30;
const AMOUNT = /^[^\p{L}\d]{0,3}\d[\d.,'’\s]*[^\d]{0,4}$/u;

/** What a total's label says that it sums up. "Other" is a row such as an average or a tax. */
export type TotalKind = "grand" | "part" | "other";

export function totalKindOf(texts: string[]): TotalKind {
  const word = wordOf(labelIn(texts));
  if (!TOTAL.test(word)) return "other";
  return PART_TOTAL.test(word) ? "part" : "grand";
}

function labelIn(texts: string[]): string {
  return texts.find((text) => /\p{L}/u.test(text)) ?? "";
}

function wordOf(label: string): string {
  return label.length < MAX_LABEL_LENGTH ? squash(bareLabel(label)) : "";
}

/** Takes the rows of a table from the top. */
export class TotalFinder {
  private records = 0;
  /** By column, since the last total: the sum of the amounts, in units of their last digit. */
  private sums: number[] = [];
  /** By column: every record has something in it. */
  private isAlwaysFilled: boolean[] = [];
  private lastRecords: DrawnRow[] = [];

  note(row: DrawnRow, texts: string[], isRecord: boolean): void {
    if (!isRecord) {
      this.sums = [];
      return;
    }
    this.records++;
    this.lastRecords = [...this.lastRecords.slice(-1), row];
    for (const [at, text] of texts.entries()) {
      this.sums[at] = (this.sums[at] ?? 0) + unitsIn(text);
      this.isAlwaysFilled[at] = (this.isAlwaysFilled[at] ?? true) && !isBlank(text);
    }
  }

  isTotal(row: DrawnRow, texts: string[], isLast: boolean): boolean {
    const label = labelIn(texts);
    const word = wordOf(label);
    const isLabelled = TOTAL.test(word);
    if (!isLabelled && !isLast) return false;

    const spans = row.cells[texts.indexOf(label) + 1] === null;
    const lacksCells = spans || texts.some((text, at) => isBlank(text) && this.isAlwaysFilled[at]);
    // In a column that numbers the rows, 1 and 2 add up to 3.
    const amounts = [...texts.keys()].filter(
      (at) => unitsIn(texts[at]) !== 0 && !(at === 0 && unitsIn(texts[at]) === this.records + 1),
    );
    const met = amounts.filter((at) => this.records > 1 && unitsIn(texts[at]) === this.sums[at]);
    const addsUp = met.length > 0 && (lacksCells || met.length === amounts.length);
    if (!isLabelled) return addsUp && lacksCells && this.records > 2 && (spans || !label || this.isSetOff(row));
    if (!ALSO_A_NAME.test(word)) return isLast || texts.some(isBlank);

    if (spans || addsUp) return true;
    const others = texts.filter((text) => text !== label && !isBlank(text));
    const hasOnlyAmounts = others.every((text) => AMOUNT.test(text));
    if (row.el.querySelector("a[href]") || !(hasOnlyAmounts || lacksCells)) return false;
    // A grand total of more rows than are shown exceeds their sum.
    const exceedsSum = texts.some((text, at) => unitsIn(text) >= this.sums[at] && this.sums[at] > 0);
    return this.isSetOff(row) || (isLast && hasOnlyAmounts && (exceedsSum || (lacksCells && this.records > 2)));
  }

  /** Two records are compared with it, since stripes make every other one differ. */
  private isSetOff(row: DrawnRow): boolean {
    const [look, ...others] = [row, ...this.lastRecords].map((one) => lookOf(one.el, one.cells.findLast(Boolean)?.el));
    return others.length > 1 && !others.includes(look) && !row.el.matches(":hover,[class*=hover]");
  }
}

function isBlank(text: string): boolean {
  return /^[-—/]*$/.test(text);
}

/** An amount less its separators, which is enough to compare those of one column. */
function unitsIn(text: string): number {
  if (!AMOUNT.test(text)) return 0;
  const units = Number(text.replace(/\D/g, ""));
  return /[-−(]/.test(text) ? -units : units;
}
