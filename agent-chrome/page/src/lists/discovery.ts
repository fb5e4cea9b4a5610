// Lists of repeated blocks, in the form that tables have.

import { commonAncestor, isWithin, selfAndAncestors } from "../dom/tree.ts";
import { isVisible } from "../dom/visibility.ts";
import { select } from "../finding/matches.ts";
import { levelRows } from "../grids/levels.ts";
import type { DrawnRow, Listing, Query } from "../tables/listing.ts";
import { blocksShaped, lengthOf, type Repeat, repeatsIn, shapeOf } from "./blocks.ts";
import { inferredValues, namedValues } from "./fields.ts";

/** The shape of blocks that the caller's selector matches. */
const SELECTED = "selected";

export function allLists(query: Query, scope: Element | null): Listing[] {
  return repeatsFor(query, scope?.isConnected ? scope : null)
    .filter(({ blocks }) => blocks.length)
    .map((repeat) => listingOf(repeat, query));
}

function repeatsFor({ shape, selector }: Query, scope: Element | null): Repeat[] {
  // The scope is the first of the selector's matches, or what the caller's `within` names.
  const outer = selector && scope && !scope.matches(selector) ? scope : null;
  const selected = selector ? select(selector, outer).filter(isVisible) : [];
  if (shape === SELECTED || (shape === null && selected.length > (outer ? 0 : 1)))
    return [{ shape: SELECTED, blocks: selected }];
  if (shape !== null) {
    const inScope = scope ? blocksShaped(shape, scope).filter((block) => block !== scope) : [];
    return [{ shape, blocks: inScope.length ? inScope : blocksShaped(shape, null) }];
  }
  const onPage = repeatsIn(document.body);
  if (!scope) return onPage;

  const around = onPage.find(({ blocks }) => blocks.some((block) => isWithin(scope, block)));
  const inside = repeatsIn(scope).filter(({ blocks }) => lengthOf(blocks) * 2 > lengthOf([scope]));
  const isContainer = inside.some(
    ({ blocks }) => blocks.length > 2 && blocks.every((block) => block.firstElementChild),
  );
  if (around && !(isContainer && around.blocks.length < inside[0].blocks.length && around.blocks.length < 3))
    return [around];
  if (inside.length) return inside;
  // With only one block, the target is taken for it, or for the box around it.
  const only = scope.childElementCount === 1 ? scope.children[0] : scope;
  return scope.textContent.trim() ? [{ shape: shapeOf(only), blocks: [only] }] : [];
}

function listingOf({ shape, blocks }: Repeat, query: Query): Listing {
  const arePlaced = getComputedStyle(blocks[0]).position === "absolute";
  const ordered = arePlaced ? levelRows([blocks]).flat() : blocks;
  const values = query.fields.length
    ? namedValues(ordered, query.fields, query.like)
    : inferredValues(ordered, query.like);
  const shown = query.fields.length
    ? query.fields.map(({ heading }) => heading)
    : values.flatMap((own) => [...own.keys()]);
  const names = [...new Set([...query.like, ...shown])];
  const box = commonAncestor(
    [blocks[0], blocks[blocks.length - 1]].map((block) => selfAndAncestors(block, 2).at(-1) ?? block),
  );

  function* read(): Generator<DrawnRow> {
    for (const [at, el] of ordered.entries()) {
      const cells = names.map((name) => values[at].get(name) ?? { el: document.createElement("span"), text: "" });
      yield { el, cells, isFoot: false, mayBePartial: false, stray: "" };
    }
  }

  const columns = names.map((name) => ({ name, heading: null }));
  return { root: box, box, shape, isList: true, headRows: [], rows: ordered.map((block) => [block]), columns, read };
}
