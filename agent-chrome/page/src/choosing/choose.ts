// Chooses in whatever a page draws for a choice: a drop-down, a cascader, a tree, a list or a group of buttons.

import { classOf, presentIn } from "../dom/presence.ts";
import { isWithin } from "../dom/tree.ts";
import { boxOf } from "../dom/visibility.ts";
import { until, untilQuiet } from "../dom/waiting.ts";
import { type Choice, type Hands, type Outcome, tried } from "../moves/hands.ts";
import { mention } from "../naming/describe.ts";
import { roleOf, usableAround } from "../naming/roles.ts";
import { isDisabled } from "../naming/states.ts";
import { optionText } from "../naming/values.ts";
import { Refusal } from "../refusal.ts";
import { quote } from "../text/strings.ts";
import { confirm, leave, open, openByClick, type Work, workOn } from "../widgets/opening.ts";
import { fieldsOf, type Widget } from "../widgets/widget.ts";
import { chooseInGroup, ticksOf } from "./groups.ts";
import { noSuchOption } from "./missing.ts";
import { isChosen, isOptionDisabled, type Option, optionsIn, PATH_SEPARATOR, tickOf } from "./options.ts";
import { folderOf, OPTION_MS, Seeker } from "./seeking.ts";
import { removeTag, tagsOf } from "./tags.ts";
import { chosenIn, isAmong, isSameOption, selectBehind, shownBy, whyNotTaken } from "./taken.ts";

/** An option that a click does not unchoose would be clicked for ever. */
const MAX_SURPLUS_OPTIONS = 100;
const SINGLE_LISTBOX = "[role=listbox]:not([aria-multiselectable=true])";
const DROPS_DOWN = /select|dropdown|combo|cascader|picker|chosen|choices/i;

export async function choose(hands: Hands, el: Element, wanted: string[]): Promise<Outcome> {
  if (isGroup(el)) return { chosen: await chooseInGroup(hands, el, wanted) };
  return workOn(hands, el, (work) => new Choosing(work).choose(wanted));
}

function isGroup(el: Element): boolean {
  return !el.matches("[role=combobox],[role=listbox]") && ticksOf(el).length > 1;
}

/** Whether the options lie open in the page, so that a click on the widget would choose one. */
function liesOpen(widget: Widget): boolean {
  const { el, shell, native } = widget;
  if (roleOf(el) === "listbox") return !native;
  if (native || fieldsOf(widget).length || el.matches("[role=combobox],[aria-haspopup],button")) return false;
  const dropsDown = [shell, ...presentIn(shell)].some((part) =>
    DROPS_DOWN.test(classOf(part).replace(/selected/g, "")),
  );
  return !dropsDown && optionsIn([el]).length > 1;
}

class Choosing {
  readonly #work: Work;
  readonly #seeker: Seeker;
  readonly #select: HTMLSelectElement | null;
  readonly #liesOpen: boolean;
  readonly #shownBefore: string[];
  readonly #picked: Option[] = [];
  #wentByPath = false;

  constructor(work: Work) {
    const { widget, popups } = work;
    this.#work = work;
    this.#select = selectBehind(widget);
    this.#liesOpen = liesOpen(widget);
    this.#seeker = new Seeker(work, () => (this.#liesOpen ? [widget.el] : popups.open()));
    this.#shownBefore = this.#select ? chosenIn(this.#select).map(({ text }) => text) : shownBy(work);
  }

  async choose(wanted: string[]): Promise<Outcome> {
    const { widget, hands } = this.#work;
    if (this.#select && isDisabled(this.#select))
      throw new Refusal("NOT_ACTIONABLE", `${mention(widget.el)} is disabled`);
    if (this.#select && !this.#select.multiple && wanted.length !== 1) {
      throw new Refusal("VALUE_REJECTED", `${mention(widget.el)} takes exactly one option`);
    }
    await this.#open();
    for (const path of this.#pathsIn(wanted)) await this.#pickPath(path);
    if (!this.#wentByPath) await this.#removeSurplus();
    await this.#work.popups.still();
    if (!this.#liesOpen) await confirm(this.#work);
    await leave(this.#work);
    await hands.settle();

    const whyNot = (): string | null => whyNotTaken(this.#work, this.#picked, this.#shownBefore);
    await until(() => !whyNot(), OPTION_MS);
    // A form that is drawn anew after a choice has nothing left to read back.
    const why = widget.shell.isConnected ? whyNot() : null;
    if (why) throw new Refusal("VALUE_REJECTED", why);
    return { chosen: this.#picked.map((option) => this.#toChoice(option)) };
  }

  #toChoice(option: Option): Choice {
    const native = this.#select && chosenIn(this.#select).find((choice) => isSameOption(choice, option));
    return native ?? { text: option.text, value: option.text };
  }

  async #open(): Promise<void> {
    if (this.#liesOpen) return;
    await this.#work.popups.still();
    if (await openByClick(this.#work)) return;
    // One that searches may show nothing until something is typed.
    if (this.#seeker.searchField() || (await open(this.#work)) || (await this.#work.popups.appear(OPTION_MS))) return;
    throw new Refusal("VALUE_REJECTED", `${mention(this.#work.widget.el)} opened no list of options`);
  }

  /** A list is several options, except in a cascader, where it is the way to one. */
  #pathsIn(wanted: string[]): string[][] {
    const boxes = [this.#work.widget.shell, ...this.#work.popups.open()];
    const isCascader = boxes.some(
      (box) => box.matches("[class*=cascade i]") || box.querySelector("[class*=cascade i]"),
    );
    const isOnePath = isCascader && wanted.length > 1 && !wanted.some((one) => PATH_SEPARATOR.test(one));
    return isOnePath ? [wanted] : wanted.map((one) => [this.#textOf(one)]);
  }

  /** A caller may name an option by its value in the hidden select. */
  #textOf(wanted: string): string {
    const options = [...(this.#select?.options ?? [])];
    const byValue = options.find((option) => option.value === wanted);
    return byValue && !options.some((option) => optionText(option) === wanted) ? optionText(byValue) : wanted;
  }

  async #pickPath(given: string[]): Promise<void> {
    if (this.#isKept(given[0])) return;
    if (this.#picked.length) await this.#open();
    const path = given.length > 1 ? given : this.#split(given[0]);
    this.#wentByPath ||= path.length > 1;
    let option = await this.#seeker.seek(path[0]);
    for (const [at, step] of path.entries()) {
      if (option && at > 0) option = await this.#descend(option, step);
      if (option) continue;
      const offered = [...this.#seeker.offered];
      await this.#seeker.undoSearch();
      throw new Refusal("VALUE_REJECTED", noSuchOption(this.#work.widget.el, step, offered));
    }
    if (option) await this.#pick(option);
  }

  /** Many lists leave out what is chosen already. */
  #isKept(text: string): boolean {
    const isInSelect = this.#select?.multiple && chosenIn(this.#select).some((choice) => choice.text === text);
    const tag = tagsOf(this.#work).find((one) => one.text === text && (isInSelect || one.cross));
    if (!tag) return false;
    this.#picked.push({ row: tag.words, words: tag.words, text, parts: [text] });
    return true;
  }

  #split(wanted: string): string[] {
    const steps = wanted.split(PATH_SEPARATOR).filter(Boolean);
    return steps.length > 1 && !this.#seeker.drawn(wanted) && this.#seeker.drawn(steps[0]) ? steps : [wanted];
  }

  /** Opens a branch, and finds the next step in it: further right, or in a list that has taken its place. */
  async #descend(branch: Option, step: string): Promise<Option | undefined> {
    const { hands, popups } = this.#work;
    const isBelow = (option: Option): boolean =>
      !branch.words.checkVisibility() || boxOf(option.words).left > boxOf(branch.words).left + 4;
    const look = (): Option | undefined => this.#seeker.drawn(step, isBelow);
    this.#seeker.offered.clear();
    if (folderOf(branch)) await this.#seeker.unfold(branch);
    else await this.#click(branch);
    await popups.still();
    if (!look()) await hands.settle();
    const found = await until(look, OPTION_MS);
    return found ?? this.#seeker.scrolled(look, Infinity, this.#seeker.options().filter(isBelow));
  }

  async #pick(option: Option): Promise<void> {
    const { hands } = this.#work;
    if (isOptionDisabled(option)) throw new Refusal("VALUE_REJECTED", `the option ${quote(option.text)} is disabled`);
    this.#picked.push(option);
    const wasMarked = isChosen(option);
    if (wasMarked && (this.#liesOpen || isAmong(this.#shownBefore, option.text))) return this.#seeker.undoSearch();
    this.#seeker.keepSearch();
    hands.outcome = { chosen: this.#picked.map((one) => this.#toChoice(one)) };
    const shown = shownBy(this.#work).join();
    await this.#click(option);

    const now = this.#seeker.options().find(({ text, words }) => text === option.text && isNear(words, option.words));
    // A list that lies open shows its choice only by the option, which it may have drawn anew.
    if (now && this.#liesOpen) this.#picked[this.#picked.length - 1] = now;
    if (!now || isChosen(now)) return;
    const tick = tickOf(now);
    // In a tree, a click on the words may only mark the row. Among tags that are summed up, it may have unchosen it.
    if (tick && shownBy(this.#work).join() === shown) await tried(hands.click(tick, undefined, now.text));
    else if (wasMarked) await tried(this.#click(now));
  }

  async #click({ row, words, text }: Option): Promise<void> {
    words.scrollIntoView({ block: "nearest", behavior: "instant" });
    await untilQuiet(100);
    // A virtual list hands its rows to other options as it scrolls.
    const now = this.#seeker.options().filter((option) => option.text === text);
    const fresh = now.find((option) => option.row === row) ?? now.at(0) ?? { row, words };
    const usable = usableAround(fresh.words);
    const clicked = isWithin(usable, fresh.row) && usable !== fresh.words ? usable : fresh.row;
    await this.#work.hands.click(clicked, fresh.words, text);
  }

  /** Takes out what was chosen before, and is not wanted now. */
  async #removeSurplus(): Promise<void> {
    const done = new Set(this.#picked.flatMap(({ text, parts }) => [text, parts[0]]));
    const isSurplus = (text: string): boolean =>
      !done.has(text) && (!this.#select || chosenIn(this.#select).some((choice) => choice.text === text));
    const takesOne = this.#select
      ? !this.#select.multiple
      : this.#liesOpen && this.#work.widget.el.matches(SINGLE_LISTBOX);
    if (takesOne) return;
    for (let count = 0; count < MAX_SURPLUS_OPTIONS; count++) {
      await this.#work.popups.still();
      const tags = this.#liesOpen ? [] : tagsOf(this.#work);
      const tag = tags.find(({ text }) => isSurplus(text) && isAmong(this.#shownBefore, text));
      if (tag && !tag.cross) await this.#open();
      const look = (): Option | undefined =>
        this.#seeker
          .options()
          .find((one) => isSurplus(one.text) && isChosen(one) && !one.row.matches("[aria-expanded]"));
      const marked = tag?.cross ? undefined : await this.#seeker.scrolled(look, 200);
      if (marked) await this.#click(marked);
      else if (tag && (tag.cross || this.#select)) await removeTag(this.#work, tag);
      else if (!tag) return;
      done.add(marked?.text ?? tag?.text ?? "");
    }
  }
}

function isNear(a: Element, b: Element): boolean {
  return a === b || !b.isConnected;
}
