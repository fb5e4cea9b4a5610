// Finds repeated blocks, such as cards.

import { UNDRAWN_TAGS } from "../dom/selectors.ts";
import { ancestorsOf, isWithin, queryAll } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { tidy } from "../text/strings.ts";
import { leavesOf } from "./leaves.ts";

/** Blocks that are the same kind of element, in the same kind of place. */
export interface Repeat {
  shape: string;
  blocks: Element[];
}

const NO_LIST = "nav,[role=navigation],[role=menu],[role=tablist],select,svg,thead,[class*=pagination i]";
/** Of repeats within repeats, an inner one is meant if it holds this part of the outer one's text. */
const SHARE_OF_TEXT = 0.7;

/** The element's tag, and the tags and first classes of the boxes around it. */
export function shapeOf(el: Element): string {
  const wrappers = ancestorsOf(el, 3).map((box) => `${box.localName}.${box.classList[0]?.replace(/\d+/g, "") ?? ""}`);
  return [...wrappers.reverse(), el.localName].join(" > ");
}

/** The blocks of a shape in `scope`. A title or a pager among them shares no part with most. */
export function blocksShaped(shape: string, scope: Element | null): Element[] {
  const tag = CSS.escape(shape.split(" > ").at(-1) ?? "");
  return alike(queryAll(tag).filter((el) => shapeOf(el) === shape && (!scope || isWithin(el, scope))));
}

function alike(elements: Element[]): Element[] {
  const shown = elements.filter((el) => isVisible(el) && !el.closest(NO_LIST));
  const paths = shown.map((el) => new Set(leavesOf(el).map(({ path }) => path)));
  const counts = Map.groupBy(
    paths.flatMap((own) => [...own]),
    (path) => path,
  );
  const usual = [...counts].filter(([, uses]) => uses.length * 2 > shown.length).map(([path]) => path);
  if (!usual.length) return shown.filter((_, at) => paths[at].size > 0 && shown.length <= 2);
  const typical = shown.filter((_, at) => usual.filter((path) => paths[at].has(path)).length * 2 >= usual.length);
  const classes = new Set(typical.map((el) => el.classList[0] ?? el.localName));
  const isTypical = new Set(typical);
  // A short block, such as a cancelled order, has few of the usual parts, but their class.
  const isOfTheirKind = (el: Element): boolean =>
    (el.classList.length > 0 || el.matches("li,article")) && classes.has(el.classList[0] ?? el.localName);
  return shown.filter((el, at) => isTypical.has(el) || (paths[at].size > 0 && isOfTheirKind(el)));
}

/** The repeats in `scope` that are not the lines of one block, nor mere rows of blocks. */
export function repeatsIn(scope: Element): Repeat[] {
  const elements = [...scope.querySelectorAll("*")].filter(
    (el) => !UNDRAWN_TAGS.has(el.localName) && el.textContent.trim(),
  );
  const groups = [...Map.groupBy(elements, shapeOf)].filter(([, members]) => members.length > 1);
  const all = groups.map(([shape, members]) => ({ shape, blocks: alike(members) }));
  const repeats = all.filter(({ blocks }) => blocks.length > 1 && !areLinesOfBlocks(blocks));
  const innermost = repeats.filter((outer) => !repeats.some((inner) => standsFor(inner, outer)));
  return innermost.filter((inner) => !innermost.some((outer) => outer !== inner && holds(outer, inner)));
}

function holds(outer: Repeat, inner: Repeat): boolean {
  const [first] = inner.blocks;
  return outer.blocks.some((block) => block !== first && block.contains(first));
}

function standsFor(inner: Repeat, outer: Repeat): boolean {
  if (!holds(outer, inner) || inner.blocks.length <= outer.blocks.length) return false;
  const isRecord = leavesOf(inner.blocks[0]).length > 1 || inner.blocks[0].matches("li");
  return isRecord && lengthOf(inner.blocks) >= SHARE_OF_TEXT * lengthOf(outer.blocks);
}

export function lengthOf(blocks: Element[]): number {
  return blocks.reduce((length, block) => length + tidy(block.textContent).length, 0);
}

/** The lines of cards begin with the same few labels in every card. */
function areLinesOfBlocks(blocks: Element[]): boolean {
  const byParent = Map.groupBy(blocks, (block) => block.parentElement);
  const mostInOne = Math.max(...[...byParent.values()].map((siblings) => siblings.length));
  const starts = new Set(blocks.map((block) => leavesOf(block)[0]?.text.split(/[:：]/)[0]));
  return byParent.size > 1 && mostInOne > 1 && starts.size <= mostInOne + 1 && blocks.length > starts.size;
}
