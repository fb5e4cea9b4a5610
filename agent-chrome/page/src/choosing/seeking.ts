// Looks for an option as a person does: among those that are drawn, by scrolling, by searching, and by unfolding.

import { classOf, presentIn } from "../dom/presence.ts";
import { scrollBox, scrollerOf } from "../dom/scrolling.ts";
import { focusedElement, isWithin } from "../dom/tree.ts";
import { boxOf } from "../dom/visibility.ts";
import { until } from "../dom/waiting.ts";
import { tried } from "../moves/hands.ts";
import { mention } from "../naming/describe.ts";
import { takesText } from "../naming/roles.ts";
import { Refusal } from "../refusal.ts";
import { quote } from "../text/strings.ts";
import type { Work } from "../widgets/opening.ts";
import { fieldsOf, type TextField } from "../widgets/widget.ts";
import { type Option, optionsIn, optionsNamed, tickOf } from "./options.ts";

/** How long an option may take to come once no request or timer is under way. */
export const OPTION_MS = 1500;
/** A list of more screens than this is searched before it is scrolled through. */
const SHORT_LIST_SCREENS = 15;
/** These end the work on a list that grows without end. */
const MAX_SCROLL_STEPS = 2000;
const MAX_UNFOLDED = 60;
/** How long a list may take to draw what has been scrolled to, or unfolded. */
const REDRAW_MS = 300;

const FOLDER = /switcher|expand|toggle|arrow|caret|tree-hit|tree__icon|ocl|(^| )switch( |$)|collapsed/i;
const OF_LEAF = /leaf|noop|hide|hidden|docu/i;
/** "leaf-last" and "last-leaf" mark the last of some siblings, also if that is a branch. */
const LEAF_ROW = /(?<!last-)leaf(?!-last)/;

type Sought = Promise<Option | undefined>;

export class Seeker {
  /** Each text that has been seen, for the message if the option is missing. */
  readonly offered = new Set<string>();
  readonly #work: Work;
  readonly #lists: () => Element[];
  /** The search field that has been typed into, with what it held. */
  #searched: { field: TextField; before: string } | null = null;

  constructor(work: Work, lists: () => Element[]) {
    this.#work = work;
    this.#lists = lists;
  }

  options(): Option[] {
    const options = optionsIn(this.#lists());
    for (const { text } of options) this.offered.add(text);
    return options;
  }

  /** The one option among those that are drawn. */
  drawn(wanted: string, fits: (option: Option) => boolean = () => true): Option | undefined {
    const named = optionsNamed(this.options().filter(fits), wanted);
    if (named.length <= 1) return named.at(0);
    const listed = named.slice(0, 10).map(({ row }) => mention(row));
    throw new Refusal("AMBIGUOUS_TARGET", `several options read ${quote(wanted)}; click one: ${listed.join(", ")}`);
  }

  async seek(wanted: string): Promise<Option | undefined> {
    const ways = [
      (): Sought => this.scrolled(() => this.drawn(wanted), SHORT_LIST_SCREENS),
      (): Sought => this.#unfolded(wanted),
      (): Sought => this.#searchedFor(wanted),
      (): Sought => this.#awaited(wanted),
      (): Sought => this.scrolled(() => this.drawn(wanted), Infinity),
    ];
    for (const way of ways) {
      const option = await way();
      if (option) return option;
    }
    return undefined;
  }

  /** What `look` finds, scrolling through a list that draws only some options, or loads more at its end. */
  async scrolled(look: () => Option | undefined, maxScreens: number, among?: Option[]): Promise<Option | undefined> {
    let found = look();
    const options = among ?? this.options();
    const box = scrollerOf(options.at(-1)?.row, "vertical");
    const isOwn = box && this.#lists().some((list) => isWithin(box, list));
    if (found || !isOwn || box.scrollHeight > maxScreens * box.clientHeight) return found;
    const drawnHeight = boxOf(options[options.length - 1].row).bottom - boxOf(options[0].row).top;
    const drawsAll = drawnHeight > box.scrollHeight - box.clientHeight / 2;
    if (drawsAll && maxScreens !== Infinity) return undefined;
    let top = drawsAll ? box.scrollHeight - box.clientHeight : 0;
    for (let steps = 0; !found && steps < MAX_SCROLL_STEPS && top < box.scrollHeight; steps++) {
      await scrollBox(box, { top });
      await until(() => this.#fills(box), REDRAW_MS);
      top += box.clientHeight;
      if (top >= box.scrollHeight && maxScreens === Infinity) await this.#work.hands.settle();
      found = look();
    }
    return found;
  }

  /** Whether options are drawn all over the part of a list that is in view. */
  #fills(box: Element): boolean {
    const rows = this.options().map(({ row }) => boxOf(row));
    const { top, bottom } = boxOf(box);
    return rows.some((row) => row.top < top + row.height) && rows.some((row) => row.bottom > bottom - row.height);
  }

  async #awaited(wanted: string): Promise<Option | undefined> {
    const wasSearched = this.#searched !== null;
    await this.undoSearch();
    await this.#work.hands.settle();
    return until(() => this.drawn(wanted), wasSearched ? 0 : OPTION_MS);
  }

  searchField(): TextField | undefined {
    const { widget } = this.#work;
    const inLists = this.#lists().flatMap((list) => presentIn(list, "input"));
    const focused = focusedElement();
    const isOwn = [widget.shell, ...this.#lists()].some((box) => isWithin(focused, box));
    const fields = [...(isOwn && focused ? [focused] : []), ...inLists, ...fieldsOf(widget)];
    return fields.filter(takesText).find((field) => !field.readOnly && !field.disabled);
  }

  async #searchedFor(wanted: string): Promise<Option | undefined> {
    const field = this.searchField();
    if (!field) return undefined;
    this.#searched ??= { field, before: field.value };
    if (!(await this.#replace(field, wanted))) return undefined;
    await this.#work.hands.settle();
    await this.#work.popups.still();
    return until(() => this.drawn(wanted), OPTION_MS);
  }

  /** Puts back what the search field held, since a form may send that. */
  async undoSearch(): Promise<void> {
    const searched = this.#searched;
    this.#searched = null;
    if (searched?.field.isConnected && searched.field.value) await this.#replace(searched.field, searched.before);
  }

  /** The search has served, and is no longer to be undone. */
  keepSearch(): void {
    this.#searched = null;
  }

  async #replace(field: TextField, text: string): Promise<boolean> {
    field.focus();
    field.select();
    return tried(this.#work.hands.insert(field, text));
  }

  /** Unfolds a tree. It goes on after a find, up to its bound, since another branch may have the same name. */
  async #unfolded(wanted: string): Promise<Option | undefined> {
    let wasSeen = false;
    for (const stopsAtFind of [false, true]) {
      const done = new Set<string>();
      for (let count = 0; count < MAX_UNFOLDED; count++) {
        const branch = this.options().find(
          (option, at, all) => !done.has(placeOf(option)) && isFolded(option, all[at + 1]),
        );
        if (!branch) break;
        done.add(placeOf(branch));
        await this.unfold(branch);
        wasSeen ||= this.drawn(wanted) !== undefined;
        if (stopsAtFind && this.drawn(wanted)) break;
      }
      const found = done.size ? await this.scrolled(() => this.drawn(wanted), Infinity) : undefined;
      // An accordion folds one branch as it unfolds the next.
      if (found || !wasSeen) return found;
    }
    return undefined;
  }

  /** Does nothing if the branch is open. */
  async unfold(branch: Option): Promise<void> {
    const all = this.options();
    const next = all.at(all.findIndex(({ row }) => row === branch.row) + 1);
    const folder = isFolded(branch, next) ? folderOf(branch) : undefined;
    const texts = (): string =>
      this.options()
        .map(({ text }) => text)
        .join();
    const before = texts();
    if (!folder || !(await tried(this.#work.hands.click(folder)))) return;
    await until(() => texts() !== before, REDRAW_MS);
    await this.#work.hands.settle();
    await this.#work.popups.still();
  }
}

function placeOf({ text, words }: Option): string {
  return `${Math.round(boxOf(words).left / 8)} ${text}`;
}

/** A branch is open if the option after it stands further in. Its ARIA state is often wrong. */
function isFolded(option: Option, next: Option | undefined): boolean {
  const isOpen = next !== undefined && boxOf(next.words).left > boxOf(option.words).left + 4;
  return !isOpen && folderOf(option) !== undefined;
}

/** The arrow before the words of a tree's branch. */
export function folderOf(option: Option): Element | undefined {
  const { words } = option;
  const row = option.row.closest("[role=treeitem]") ?? option.row;
  const line = boxOf(words);
  const tick = tickOf(option);
  const before = presentIn(row).filter((el) => {
    const box = boxOf(el);
    return (
      box.right <= line.left + 1 && box.top < line.bottom && box.bottom > line.top && !(tick && isWithin(el, tick))
    );
  });
  const folder = before.find((el) => FOLDER.test(classOf(el)));
  const isLeaf = !folder || OF_LEAF.test(classOf(folder)) || LEAF_ROW.test(classOf(row));
  if (isLeaf || !folder.checkVisibility({ visibilityProperty: true })) return undefined;
  const drawsNothing = !folder.childElementCount && folder.matches("[class*=tree__icon],[class*=switcher]");
  return drawsNothing ? undefined : folder;
}
