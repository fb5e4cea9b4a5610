// Which texts keep changing by themselves, so that a clock or a countdown can be told from a changed amount.

import { isCountingStep } from "../text/numbers.ts";

export type Motion = "still" | "changing" | "counting";

interface History {
  /** How many changes in a row it has made by itself, each soon after the last. */
  changes: number;
  /** When the last one came, and how long after the one before. */
  changedAt: number;
  pause: number;
  /** How many of the latest changes in a row were steps of a count. */
  steps: number;
  /** The text after the last change that was seen. If it reads otherwise now, one was missed. */
  text: string;
}

/** One or two changes are a page that fills itself in. */
const CHANGES_FOR_MOTION = 3;
/** Clocks and counters are short. Longer texts are not compared, which keeps redrawing cheap. */
const MAX_FOLLOWED_LENGTH = 100;
/** More mutations at once than twice this are a redraw. Only those at its two ends are looked at. */
const RECORDS_AT_EACH_END = 100;

/** A text has come to rest once it has stood for this many of its last pauses, and for the slack besides. */
const PAUSES_FOR_REST = 3;
const REST_SLACK_MS = 500;

const histories = new WeakMap<Node, History>();
let lastInputAt = -Infinity;

/** The next change of each text may be the answer to this input, as a basket's total is. */
export function noteInput(): void {
  lastInputAt = performance.now();
}

function hasComeToRest(history: History, now: number): boolean {
  return now - history.changedAt > PAUSES_FOR_REST * history.pause + REST_SLACK_MS;
}

/**
 * What a text's history is kept under. An only child's goes with its element, since `textContent =` replaces the node.
 * One with siblings has its own, so that a clock does not lend its motion to an amount beside it.
 */
function ownerOf(text: Node): Node {
  const isOnlyChild = !text.previousSibling && !text.nextSibling;
  return isOnlyChild ? (text.parentNode ?? text) : text;
}

export function noteTextChanges(records: MutationRecord[]): void {
  const skipped = Math.max(0, records.length - 2 * RECORDS_AT_EACH_END);
  for (const record of records.toSpliced(RECORDS_AT_EACH_END, skipped)) noteTextChange(record);
}

/** Takes note of a mutation, if it edits a text node or swaps an element's only text for another. */
function noteTextChange(record: MutationRecord): void {
  if (record.type === "characterData") {
    countChange(ownerOf(record.target), record.oldValue ?? "", record.target.nodeValue ?? "");
    return;
  }
  const { removedNodes } = record;
  if (removedNodes.length !== 1 || record.previousSibling || record.nextSibling) return;
  const { addedNodes } = record;
  const before = removedNodes[0];
  const after = addedNodes[0];
  if (addedNodes.length === 1 && before instanceof Text && after instanceof Text) {
    countChange(record.target, before.data, after.data);
  }
}

function countChange(owner: Node, before: string, after: string): void {
  if (before === after) return;
  if (before.length > MAX_FOLLOWED_LENGTH || after.length > MAX_FOLLOWED_LENGTH) {
    histories.delete(owner);
    return;
  }
  const now = performance.now();
  const earlier = histories.get(owner);
  const pause = earlier ? now - earlier.changedAt : Infinity;
  const run = earlier && !hasComeToRest(earlier, now) ? earlier : undefined;
  const isByItself = lastInputAt < (earlier?.changedAt ?? 0);
  const changes = (run?.changes ?? 0) + (isByItself ? 1 : 0);
  const earlierSteps = run?.text === before ? run.steps : 0;
  const steps = isCountingStep(before, after) ? earlierSteps + 1 : 0;
  histories.set(owner, { changes, changedAt: now, pause, steps, text: after });
}

export function motionOf(text: Node): Motion {
  const history = histories.get(ownerOf(text));
  if (!history || history.changes < CHANGES_FOR_MOTION || hasComeToRest(history, performance.now())) return "still";
  const isCounting = history.steps >= CHANGES_FOR_MOTION && history.text === text.nodeValue;
  return isCounting ? "counting" : "changing";
}
