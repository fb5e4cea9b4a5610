// A block's values by heading: those that the caller's `fields` name, or those that the blocks themselves show.

import { ancestorsOf } from "../dom/tree.ts";
import { isShown } from "../naming/faces.ts";
import { matchesOf } from "../finding/matches.ts";
import { isSecret } from "../naming/secrets.ts";
import { Refusal } from "../refusal.ts";
import { cellText } from "../tables/cells.ts";
import type { Cell, Field } from "../tables/listing.ts";
import { Likeness, likeness } from "../text/likeness.ts";
import { bareLabel, quote } from "../text/strings.ts";
import { type Leaf, leavesOf } from "./leaves.ts";

export type Values = Map<string, Cell>;

const LABEL_WITH_VALUE = /^(\p{L}[^:：\n\d]{0,23})(?::\s|：)\s*(.*)$/su;
const MAX_LABEL_LENGTH = 24;

/** `known` are the headings that earlier blocks of this list had. With none, a label is also what reads the same in all. */
export function inferredValues(blocks: Element[], known: string[]): Values[] {
  const leaves = blocks.map((block) => leavesOf(block).flatMap(byLines));
  const labels = new Set(known.length ? known : constantLabels(leaves));
  return leaves.map((own, at) => valuesOf(own, blocks[at], labels));
}

/** One element may hold several lines, each with its label. */
function byLines(leaf: Leaf): Leaf[] {
  const lines = leaf.text.split("\n");
  const goesByLines = lines.slice(1).some((line) => LABEL_WITH_VALUE.test(line));
  return goesByLines ? lines.filter(Boolean).map((text) => ({ ...leaf, text })) : [leaf];
}

function constantLabels(leaves: Leaf[][]): string[] {
  const firstOfPairs = leaves.flatMap((own) => own.filter((_, at) => standsBeforeValue(own, at)));
  const uses = Map.groupBy(firstOfPairs, (leaf) => leaf.text);
  const isUsual = (count: number): boolean => count > 1 && count >= leaves.length * 0.9;
  return [...uses]
    .filter(([text, all]) => isUsual(all.length) && text.length <= MAX_LABEL_LENGTH)
    .map(([text]) => text);
}

/** Whether this leaf and the next are all that some box holds. */
function standsBeforeValue(leaves: Leaf[], at: number): boolean {
  const [label, value] = [leaves[at], leaves[at + 1]];
  const line = value && ancestorsOf(label.el, 4).find((box) => box.contains(value.el));
  if (!line || label.el.closest("a,button")) return false;
  return ![leaves[at - 1], leaves[at + 2]].some((other) => other && line.contains(other.el));
}

function valuesOf(leaves: Leaf[], block: Element, labels: Set<string>): Values {
  const values: Values = new Map();

  function isLabel({ el, text }: Leaf): boolean {
    const isMarked = /[:：]$/.test(text) || el.closest("dt,th") !== null;
    return text.length <= MAX_LABEL_LENGTH + 1 && (isMarked || labels.has(text));
  }
  function add(name: string, cell: Cell): void {
    let free = name;
    for (let count = 2; values.has(free); count++) free = `${name} ${count}`;
    values.set(free, cell);
  }

  for (let at = 0; at < leaves.length; at++) {
    const leaf = leaves[at];
    const inOne = LABEL_WITH_VALUE.exec(leaf.text);
    if (isLabel(leaf)) {
      const value = leaves[at + 1] && !isLabel(leaves[at + 1]) ? leaves[++at] : { el: leaf.el, text: "" };
      add(bareLabel(leaf.text), value);
    } else if (inOne && !leaf.el.closest("h1,h2,h3,h4,h5,h6,a")) {
      add(inOne[1].trim(), { el: leaf.el, text: inOne[2] });
    } else {
      add(nameByMarkup(leaf.el, block), leaf);
    }
  }
  return values;
}

/** The last word of a class, as "price" of "card__price". */
function nameByMarkup(el: Element, block: Element): string {
  if (el.closest("h1,h2,h3,h4,h5,h6")) return "Title";
  const path = [el, ...ancestorsOf(el)];
  const inside = path.slice(0, Math.min(path.indexOf(block), 2));
  const words = inside.map((box) => /[a-z]{2,}$/i.exec(box.classList[0] ?? "")?.[0]);
  return words.find(Boolean) ?? (el.localName === "time" ? "Time" : "Text");
}

export function namedValues(blocks: Element[], fields: Field[], known: string[]): Values[] {
  const labels = fields.flatMap(({ target }) => target.label ?? []);
  const inferred = labels.length ? inferredValues(blocks, [...labels, ...known]) : [];
  return blocks.map((block, at) => {
    const values: Values = new Map();
    for (const field of fields) {
      const { label } = field.target;
      const labelled = label && [...inferred[at]].find(([name]) => likeness(name, label) <= Likeness.Loose)?.[1];
      const el = labelled ? labelled.el : elementIn(block, field);
      if (el && field.attribute) values.set(field.heading, { el, text: attributeOf(el, field.attribute) });
      else if (el) values.set(field.heading, labelled || { el, text: cellText(el) });
    }
    return values;
  });
}

function elementIn(block: Element, { heading, target }: Field): Element | undefined {
  const matches = matchesOf(target, block).filter(([, like]) => like !== Likeness.None);
  const best = Math.min(...matches.map(([, like]) => like));
  const all = [...new Set(matches.filter(([, like]) => like === best).map(([el]) => el))];
  const found = all.some(isShown) ? all.filter(isShown) : all;
  if (found.length > 1 && target.nth === undefined) {
    throw new Refusal(
      "AMBIGUOUS_TARGET",
      `fields: ${quote(heading)} matches ${found.length} elements in one block; add nth`,
    );
  }
  return found[target.nth ?? 0];
}

function attributeOf(el: Element, name: string): string {
  const value = el.getAttribute(name) ?? "";
  return value && isSecret(el) ? "••••" : value;
}
