// Puts a date, a time or a range into a field, whatever its format: by its picker if it has one, or else by typing.

import { changeCount } from "../dom/changes.ts";
import { classOf, presentIn } from "../dom/presence.ts";
import { READ_ONLY } from "../dom/selectors.ts";
import { attributesOf } from "../dom/text.ts";
import { timeToActionTimers } from "../dom/timers.ts";
import { selfAndAncestors } from "../dom/tree.ts";
import { until, untilQuiet } from "../dom/waiting.ts";
import { type Hands, type Outcome, tried } from "../moves/hands.ts";
import { mention } from "../naming/describe.ts";
import { fieldNames } from "../naming/names.ts";
import { Refusal } from "../refusal.ts";
import { quote } from "../text/strings.ts";
import { confirm, leave, open, openByClick, pressEnter, type Work, workOn } from "../widgets/opening.ts";
import { fieldsOf, hiddenValues, hintsOf, openersOf, shownTexts, type TextField } from "../widgets/widget.ts";
import { Calendar, NoWay, type Picker, sheetsOf } from "./calendar.ts";
import { setTime } from "./clock.ts";
import { labelsIn } from "./labels.ts";
import {
  formatIn,
  formatOf,
  inFormat,
  keepsMoment,
  type Moment,
  parseMoments,
  showsMoments,
  timesIn,
  timeText,
  withTimes,
} from "./moments.ts";

const PICKER = /date|time(?!out)|calendar|picke?r/i;
/** How long a field may take to show what was picked. */
const SHOW_MS = 600;
const TELLING_DAY = 23;
/** How long a picker may take to open, if a click has changed anything. */
const APPEAR_MS = 250;

export function fillDate(hands: Hands, el: Element, text: string): Promise<Outcome> {
  return workOn(hands, el, (work) => new Dating(work, text).fill());
}

/** Works a picker that fills a frame of its own. The engine around the frame reads the field back. */
export async function pickInFrame(hands: Hands, moments: Moment[]): Promise<Outcome> {
  const popups = { open: (): Element[] => [document.body], still: (): Promise<void> => untilQuiet(100) };
  hands.outcome = {};
  // Such a picker may close at the click on a day, so the time comes first.
  const [{ date, time }] = moments;
  if (time) await setTime({ hands, popups }, time, { at: 0, count: 1 });
  if (date) await new Calendar({ hands, popups }).pick(date, null, () => {});
  if (document.body.checkVisibility() && innerHeight > 0) await tried(confirm({ hands, popups }));
  return {};
}

class Dating {
  readonly #work: Work;
  readonly #text: string;
  /** Null for a date in the site's own format, which is typed as it is. */
  readonly #moments: Moment[] | null;
  readonly #fields: TextField[];

  constructor(work: Work, text: string) {
    this.#work = work;
    this.#text = text;
    this.#moments = parseMoments(text);
    this.#fields = fieldsOf(work.widget);
  }

  async fill(): Promise<Outcome> {
    const { hands, widget } = this.#work;
    const isOneEnd = this.#fields.length === 2 && this.#moments?.length !== 2;
    if (isOneEnd) return this.#fillOneEnd();
    const hasPicker = await this.#openPicker();
    if (!hasPicker && !this.#isWritable()) {
      throw new Refusal("NOT_ACTIONABLE", `${mention(widget.el)} is read-only, and opens no picker; nothing was done`);
    }
    if (!hasPicker && !hiddenValues(widget).length && this.#fields.length === 1) {
      const outcome = await hands.fill(this.#fields[0], this.#typedTexts()[0]);
      await leave(this.#work);
      return outcome;
    }
    const wasPicked = hasPicker && this.#moments !== null && (await this.#pick(this.#moments));
    if (!wasPicked) await this.#type(this.#typedTexts(hasPicker && this.#moments ? await this.#learnFormat() : null));
    return { value: this.#shown() };
  }

  async #fillOneEnd(): Promise<Outcome> {
    const { hands, widget } = this.#work;
    if (!this.#isWritable()) {
      const message = `${mention(widget.el)} is one end of a read-only range; give both, as in 2026-01-01/2026-01-31`;
      throw new Refusal("NOT_ACTIONABLE", message);
    }
    const field = this.#fields.find((one) => one === widget.el) ?? this.#fields[0];
    const outcome = await hands.fill(field, this.#typedTexts()[0]);
    if (field === this.#fields[1]) await leave(this.#work);
    return outcome;
  }

  #isWritable(): boolean {
    return this.#fields.length > 0 && this.#fields.every((field) => !field.matches(READ_ONLY));
  }

  async #openPicker(): Promise<boolean> {
    const { widget, popups, hands } = this.#work;
    const field = this.#fields.at(0);
    const hints = [...selfAndAncestors(field, 4).map(classOf), ...attributesOf(field, ["onclick", "onfocus"])];
    const isMarked = PICKER.test(hints.join(" ")) || field?.matches("[aria-haspopup],[role=combobox]");
    if (!field || !this.#isWritable() || isMarked || openersOf(widget).some((icon) => PICKER.test(hintsOf(icon)))) {
      await (this.#isWritable() && !openersOf(widget).length ? openByClick(this.#work) : open(this.#work));
    } else if (!popups.open().length) {
      // Nothing marks it as a picker, so one is waited for only if the click has changed anything.
      const changes = changeCount();
      await hands.click(field);
      await popups.appear(changes === changeCount() && !timeToActionTimers() ? 0 : APPEAR_MS);
    }
    const showsNumbers = labelsIn(popups.open()).some(({ text }) => /\d/.test(text));
    return showsNumbers || sheetsOf(this.#work).length > 0 || this.#frame() !== undefined;
  }

  #frame(): Element | undefined {
    const frames = this.#work.popups
      .open()
      .flatMap((popup) => (popup.matches("iframe") ? popup : presentIn(popup, "iframe")));
    return labelsIn(this.#work.popups.open()).length ? undefined : frames.at(0);
  }

  #shown(): string {
    const { widget, popups } = this.#work;
    const values = this.#fields.filter((field) => field.isConnected).map((field) => field.value);
    return (values.some(Boolean) ? values : shownTexts(widget, popups.open())).join(" – ");
  }

  /** Returns false where the picker has no way to the moments, and typing may have one. */
  async #pick(moments: Moment[]): Promise<boolean> {
    const { hands, widget } = this.#work;
    const shows = (): boolean => showsMoments(this.#shown(), moments);
    try {
      const frame = this.#frame();
      if (frame) await hands.inFrame(frame, { kind: "fill", text: this.#text });
      else await this.#pickInPopup(moments);
    } catch (error) {
      if (!(error instanceof NoWay)) throw error;
      if (this.#isWritable()) return false;
      throw new Refusal("VALUE_REJECTED", `${mention(widget.el)} is read-only, and ${error.message}`);
    }
    await leave(this.#work);
    await hands.settle();
    if (await until(shows, SHOW_MS)) return true;

    const times = moments.flatMap(({ time }) => time ?? []);
    const lacksOnlyTime = showsMoments(
      this.#shown(),
      moments.map(({ date }) => ({ date, time: null })),
    );
    if (lacksOnlyTime && this.#isWritable() && timesIn(this.#shown()).length === times.length) {
      await this.#type(this.#fields.map((field, at) => withTimes(field.value, times.slice(at))));
      return true;
    }
    throw new Refusal(
      "VALUE_REJECTED",
      `${mention(widget.el)} shows ${quote(this.#shown())} after ${this.#text} was picked`,
    );
  }

  async #pickInPopup(moments: Moment[]): Promise<void> {
    const { hands, popups } = this.#work;
    const picker: Picker = { hands, popups, reopen: () => open(this.#work) };
    const calendar = new Calendar(picker);
    for (const [at, { date }] of moments.entries()) {
      if (!date) continue;
      await popups.still();
      await open(this.#work);
      await calendar.pick(
        date,
        moments.length === 2 ? at : null,
        () => (hands.outcome = at === moments.length - 1 ? { value: null } : null),
      );
    }
    for (const [at, { time }] of moments.entries()) {
      if (!time) continue;
      await popups.still();
      await open(this.#work);
      const isSet = await setTime(picker, time, { at, count: moments.length });
      if (!isSet && !moments[at].date) throw new NoWay("its clock is not understood");
    }
    // A clock that opens over a calendar has an OK of its own.
    await popups.still();
    if (!(await confirm(this.#work)) || (await until(() => !popups.open().length, SHOW_MS))) return;
    await tried(confirm(this.#work));
  }

  /** Picks a day that cannot be taken for a month, and sees how the field writes it. */
  async #learnFormat(): Promise<string | null> {
    const cell = sheetsOf(this.#work)
      .find(({ unit }) => unit === "day")
      ?.cells.get(TELLING_DAY);
    if (!cell || !(await tried(this.#work.hands.click(cell.el)))) return null;
    return formatOf(this.#fields[0].value, TELLING_DAY);
  }

  /** The text for each field: in the format that is known or that the page names, or else as it was given. */
  #typedTexts(known: string | null = null): string[] {
    const field = this.#fields[0];
    const hints = [...attributesOf(field, ["data-date-format", "data-format"]), ...fieldNames(field), field.value];
    const format = known ?? formatIn(hints);
    const texts = this.#moments?.map(({ date, time }) => {
      const iso = date?.day === null ? "yyyy-mm" : "yyyy-mm-dd";
      const parts = [date && inFormat(format ?? iso, date), time && timeText(time, time.second !== null)];
      return parts.filter(Boolean).join(" ");
    });
    const isOneForEach = texts?.length === this.#fields.length;
    return texts && (this.#fields.length === 2 ? isOneForEach : isOneForEach && format) ? texts : [this.#text];
  }

  /** Some pickers take typed text only on Enter, and some write another date over it when they are left. */
  async #type(texts: string[]): Promise<void> {
    const { hands, widget } = this.#work;
    const isKept = (): boolean => texts.every((text, at) => keepsMoment(text, this.#fields[at].value));
    const wasThere = isKept();
    const hiddenBefore = hiddenValues(widget).join();
    const isTaken = (): boolean =>
      wasThere || !hiddenValues(widget).length || hiddenValues(widget).join() !== hiddenBefore;
    for (const withEnter of [false, true]) {
      for (const [at, text] of texts.entries()) {
        const field = this.#fields[at];
        field.focus();
        await untilQuiet(100);
        field.select();
        hands.outcome = { value: null };
        await hands.insert(field, text);
        if (withEnter) await hands.settle();
        if (withEnter) await pressEnter(hands, field);
      }
      await leave(this.#work);
      await hands.settle();
      if (isKept() && isTaken()) return;
    }
    const why = isKept()
      ? "shows what was typed, but has not handed it to its form"
      : `holds ${quote(this.#shown())}, not what was typed`;
    throw new Refusal("VALUE_REJECTED", `${mention(widget.el)} ${why}`);
  }
}
