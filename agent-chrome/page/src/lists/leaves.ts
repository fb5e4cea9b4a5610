// The pieces of text in a block.

import { FIELDS, UNDRAWN_TAGS } from "../dom/selectors.ts";
import { childrenOf } from "../dom/tree.ts";
import { isLaidOut } from "../dom/visibility.ts";
import { cellText } from "../tables/cells.ts";

export interface Leaf {
  el: Element;
  /** The tags from the block down to it, with its own first class. */
  path: string;
  text: string;
}

export function leavesOf(block: Element): Leaf[] {
  const leaves: Leaf[] = [];
  collect(block, "");
  return leaves;

  function collect(el: Element, above: string): void {
    if (UNDRAWN_TAGS.has(el.localName) || !isLaidOut(el)) return;
    const nodes = childrenOf(el);
    const hasOwnText = nodes.some((node) => node instanceof Text && /[^\s|·•,;/–—-]/.test(node.data));
    if (hasOwnText || el.matches(FIELDS)) {
      const text = cellText(el);
      if (text)
        leaves.push({ el, path: `${above}${el.localName}.${el === block ? "" : (el.classList[0] ?? "")}`, text });
      return;
    }
    for (const node of nodes) if (node instanceof Element) collect(node, `${above}${el.localName} `);
  }
}
