// Work on a text field or a drop-down. All its keys, and all the clicks in its popups, come to one value.

import { optionsIn, PATH_SEPARATOR } from "../choosing/options.ts";
import { chosenIn, isAmong, selectBehind } from "../choosing/taken.ts";
import { isoFrom } from "../dates/shown.ts";
import { formatIn } from "../dates/moments.ts";
import { FIELDS, READ_ONLY } from "../dom/selectors.ts";
import { attributesOf } from "../dom/text.ts";
import { ancestorsOf, isWithin } from "../dom/tree.ts";
import { endOfRange } from "../input/ranges.ts";
import { isEditable, takesText, usableAround } from "../naming/roles.ts";
import { isSecret } from "../naming/secrets.ts";
import { rawValue } from "../naming/values.ts";
import { hasLetterOrDigit, squash } from "../text/strings.ts";
import { Popups } from "../widgets/popups.ts";
import { fieldsOf, openersOf, shownTexts, type Widget, widgetOf } from "../widgets/widget.ts";
import { type Act, clickOn, type Doing } from "./acts.ts";
import { type Aim, aimAtField, isLabelledBy } from "./aims.ts";
import type { Field } from "./fields.ts";

const MAX_CLICKS = 60;
const MAX_PAIR_LEVELS = 7;

/** The text field that follows in a box of just the two, where a picker may put the end of a range. */
function fieldAfter(el: Element): Element | undefined {
  const fields = ancestorsOf(el, MAX_PAIR_LEVELS).map((box) => [...box.querySelectorAll(FIELDS)]);
  const pair = fields.find((found) => found.length > 1);
  return pair?.length === 2 && pair[0] === el && takesText(pair[1]) ? pair[1] : undefined;
}

export class Entering implements Doing {
  readonly aim: Aim;
  readonly #field: Field;
  readonly #widget: Widget;
  readonly #popups: Popups;
  readonly #select: HTMLSelectElement | null;
  /** The second field of a range. */
  readonly #end: { el: Element; aim: Aim; before: string } | null;
  readonly #neighbour: { el: Element; before: string } | undefined;
  readonly #before: { value: string; shown: string[]; chosen: string[] };
  readonly #hovers: Act[];
  /** What was done, for when it comes to no value. The first may be the click on the field itself. */
  readonly #clicks: Act[];
  /** The texts that were clicked in its popups. */
  readonly #picks: string[] = [];
  readonly #offered = new Set<string>();
  #hasUsedPopup = false;
  #hasUsedArrows = false;
  #hasTyped = false;
  #isCascader = false;
  #last: Act[] = [];

  constructor(field: Field, hovers: Act[], click: Act | null) {
    const { el } = field;
    this.#field = field;
    this.aim = aimAtField(field);
    this.#widget = widgetOf(el);
    this.#popups = new Popups(this.#widget);
    const select = el instanceof HTMLSelectElement ? el : selectBehind(this.#widget);
    this.#select = select;
    const end = takesText(el) ? endOfRange(el) : null;
    this.#end = end && { el: end, aim: aimAtField({ kind: "text", el: end }), before: rawValue(end) };
    const neighbour = fieldAfter(el);
    this.#neighbour = neighbour && { el: neighbour, before: rawValue(neighbour) };
    this.#before = { value: rawValue(el), shown: shownTexts(this.#widget, []), chosen: this.#chosen() };
    this.#hovers = hovers;
    this.#clicks = click ? [click] : [];
  }

  get hasPopup(): boolean {
    return this.#popups.open().length > 0 || this.#field.el.matches("select:open");
  }

  #isOnFace(el: Element): boolean {
    const isOther = takesText(el) && takesText(this.#field.el) && el !== this.#field.el && el !== this.#end?.el;
    const isOnOpener = openersOf(this.#widget).some(
      (opener) => isWithin(el, opener) || (isWithin(opener, usableAround(el)) && !el.contains(this.#field.el)),
    );
    const isOwnButton =
      usableAround(el).matches("[type=submit]:is(input,form button:not([tabindex='-1']))") &&
      this.#field.kind === "text";
    return !isOther && (isOnOpener || (isWithin(el, this.#widget.shell) && !isOwnButton));
  }

  takesPress(el: Element): boolean {
    const popups = this.#popups.open();
    if (!popups.some((popup) => isWithin(el, popup))) return this.#field.kind !== "menu" && this.#isOnFace(el);
    this.#hasUsedPopup = true;
    this.#isCascader ||= el.closest("[class*=cascade i]") !== null;
    const options = optionsIn(popups);
    for (const { text } of options) this.#offered.add(text);
    const option = options.findLast(({ row }) => isWithin(el, row));
    // An arrow that unfolds a branch of a tree chooses nothing.
    const onlyUnfolds = el.closest("[class*=switcher i],[class*=expand-icon i]") !== null;
    if (option && !onlyUnfolds)
      this.#picks.push(
        option.row.matches("tr") && /^\d\d?$/.test(el.textContent.trim()) ? el.textContent.trim() : option.text,
      );
    if (!takesText(el) && this.#clicks.length < MAX_CLICKS) this.#clicks.push(clickOn(usableAround(el)));
    return true;
  }

  /** An arrow key moves among the suggestions that are open. */
  noteArrow(): void {
    for (const { text } of optionsIn(this.#popups.open())) this.#offered.add(text);
    this.#hasUsedArrows ||= this.#offered.size > 0;
  }

  takesKeysIn(el: Element): boolean {
    const takes =
      el === this.#field.el || this.#isOnFace(el) || this.#popups.open().some((popup) => isWithin(el, popup));
    this.#hasTyped ||= takes;
    return takes;
  }

  acts(): Act[] {
    // A form that is drawn anew has nothing left to read.
    if (this.#widget.shell.isConnected) {
      const entered = this.#entered();
      const clicksCount = this.#hasUsedPopup || this.#field.kind === "menu";
      this.#last = entered.length || !clicksCount ? entered : this.#clicks;
    }
    return this.#last.length ? [...this.#hovers, ...this.#last] : [];
  }

  #chosen(): string[] {
    return this.#select ? chosenIn(this.#select).map(({ text }) => text) : [];
  }

  #entered(): Act[] {
    const { el, kind } = this.#field;
    const aim = this.aim;
    const act = (op: Act["op"], value: string | string[]): Act[] => [{ op, aim, parameters: { value } }];
    if (this.#select) {
      const chosen = this.#chosen();
      const isMeant = chosen.join() !== this.#before.chosen.join() || this.#picks.some((pick) => chosen.includes(pick));
      return isMeant ? act("select", this.#select.multiple ? chosen : (chosen[0] ?? "")) : [];
    }
    if (isSecret(el)) return rawValue(el) === this.#before.value ? [] : [{ op: "fill", aim, isSecret: true }];

    const shown = isEditable(el) ? [] : shownTexts(this.#widget, this.#popups.open());
    // A picker may write into its read-only field as it opens, or from fields of its own.
    const isByPicker =
      el.matches(`input:is(${READ_ONLY}):not([role=combobox]:not([aria-haspopup=dialog]))`) &&
      rawValue(el) !== this.#before.value;
    const moment = this.#hasUsedPopup || isByPicker ? this.#pickedMoment(shown) : null;
    if (moment) return act("fill", moment);
    const choice = this.#choice(shown);
    if (choice) return act("select", choice);
    // What is typed into a drop-down only searches, and what a window of its own has put into a field cannot be typed.
    const isSearch = this.#hasUsedPopup && !rawValue(el);
    if (kind !== "text" || isSearch || (el.matches(READ_ONLY) && this.#hasUsedPopup)) return [];
    return this.#typed();
  }

  #typed(): Act[] {
    const ends = [{ el: this.#field.el, aim: this.aim, before: this.#before.value }, ...(this.#end ? [this.#end] : [])];
    const changed = ends.filter(
      ({ el, before }) => rawValue(el) !== before || (this.#hasTyped && !this.#end && before !== ""),
    );
    return changed.map(({ el, aim }) => ({ op: "fill", aim, parameters: { value: rawValue(el) } }));
  }

  #pickedMoment(shown: string[]): string | null {
    const { el } = this.#field;
    const neighbour = this.#neighbour;
    const end = this.#end ?? (neighbour && rawValue(neighbour.el) !== neighbour.before ? neighbour : null);
    const texts = takesText(el) ? [el, end?.el ?? []].flat().map(rawValue) : [shown.join(" ")];
    const isAnOption = this.#picks.some((pick) => pick.length > 4 && texts.includes(pick));
    if (isAnOption || texts.includes("")) return null;
    const format = formatIn(attributesOf(el, ["placeholder", "data-date-format", "data-format", "title"]));
    return isoFrom(texts.join(" ~ "), format, this.#picks);
  }

  /** A drop-down also shows its label and a count, and may hold its values' codes in a field that only the form reads. */
  #isChoice(text: string): boolean {
    const codes = fieldsOf(this.#widget).filter((field) => field.matches("[aria-hidden=true]"));
    const isCode = codes.some(
      (field) => field.value.split(",").includes(text) && !this.#field.el.textContent.includes(text),
    );
    return this.#offered.has(text) || !(isLabelledBy(this.#field.el, text) || isCode || /^\+? ?\d+$/.test(text));
  }

  /** What a drawn drop-down shows as chosen, as `select` takes it. */
  #choice(shown: string[]): string | string[] | null {
    const words = shown.filter(hasLetterOrDigit);
    const last = this.#picks.at(-1);
    const path = words.join("/").split(PATH_SEPARATOR).filter(Boolean);
    if (last && this.#isCascader && squash(path.at(-1) ?? "") === squash(last))
      return (path.length > 1 ? path : [...new Set(this.#picks)]).join("/");

    // To type a suggestion is not to choose it, which may set more than the text.
    const own = takesText(this.#field.el) ? rawValue(this.#field.el) : "";
    if (this.#hasUsedArrows && !last && this.#offered.has(own)) return own;

    const picked = this.#picks.filter((pick) => isAmong(shown, pick));
    const kept = this.#before.shown
      .flatMap((text) => text.split(/\s*[,，、]\s*/))
      .filter((text) => hasLetterOrDigit(text) && isAmong(shown, text));
    if (picked.length) {
      const chosen = [...new Set([...kept.filter((text) => this.#isChoice(text)), ...picked])];
      return chosen.length > 1 ? chosen : chosen[0];
    }
    const isList = this.#field.kind === "list" || this.#field.el.matches(`[role=combobox],${READ_ONLY}`);
    const isNew = words.join() !== this.#before.shown.filter(hasLetterOrDigit).join();
    const isOwnTyping =
      takesText(this.#field.el) && !this.#field.el.matches(READ_ONLY) && rawValue(this.#field.el) !== "";
    if (
      !isList ||
      !isNew ||
      isOwnTyping ||
      !words.length ||
      this.hasPopup ||
      (this.#hasUsedPopup && this.#field.kind === "text" && !last)
    )
      return null;
    return words.length > 1 ? words : words[0];
  }
}
