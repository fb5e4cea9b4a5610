// Walks through the rows of one page of a table, also where only those in view are drawn.
// With `probe`, it also scrolls a list that shows no sign of having more, to see whether more come.

import { changeCount, nextChange } from "../dom/changes.ts";
import { overflowOf, scrollBox } from "../dom/scrolling.ts";
import { timeToLastTimer } from "../dom/timers.ts";
import { boxOf } from "../dom/visibility.ts";
import { nextFrame } from "../dom/waiting.ts";
import { type Batch, toBatch } from "./batch.ts";
import { Bookmark, isData } from "./bookmark.ts";
import { isBusy } from "./busy.ts";
import { missingHeading, namesOf, type Sign, textOfRow } from "./listing.ts";
import { readRows, type Row } from "./rows.ts";
import { type Look, type WideColumn, widen } from "./sweep.ts";
import { TreeReader } from "./trees.ts";
import {
  bottomOfView,
  canScrollBarGoOn,
  scrolledViewportOf,
  type Viewport,
  viewportOf,
  wheelList,
} from "./viewport.ts";

/** Keeps one reply small, and the page responsive. */
const BATCH_SIZE = 2000;
/** How many looks that find nothing end the walk: where rows are known to be due, and where they only may be. */
const MAX_MISSES = 40;
const FEW_MISSES = 10;
const MISSES_BEFORE_WHEEL = 4;
/** More empty rows than this in one view have failed to load. */
const MAX_EMPTY_ROWS = 2;
/** Far enough to reach the top of any list. */
const HEIGHTS_TO_TOP = -1e4;
const MAX_TURNS_TO_TOP = 500;

export class Walk {
  private readonly look: Look;
  /** Set for a grid that draws only the columns in view. */
  private readonly wide: WideColumn[] | null;
  private readonly bookmark: Bookmark;
  private readonly tree = new TreeReader();
  /** The rows that were drawn at the start, while some of them are unread. */
  private unread: Generator<Row> | null = null;
  /** The totals and notes under the last row read. They are given once it is known what follows them. */
  private trailing: Row[] = [];
  /** How many looks in a row have found nothing new. */
  private misses = 0;
  private hasBegun = false;
  /** No box scrolls the list, so only the wheel may still bring rows. */
  private isWheeled = false;
  /** Scrolling its box has brought rows. */
  private followsBox = false;
  /** Scrolling of any kind has. */
  private hasGrown = false;
  private probe = false;

  constructor(look: Look, wide: WideColumn[] | null) {
    this.look = look;
    this.wide = wide;
    this.bookmark = new Bookmark(wide !== null);
  }

  async next(probe: boolean): Promise<Batch> {
    this.probe = probe;
    if (!this.hasBegun) {
      this.hasBegun = true;
      if (await this.goToTop()) return this.batchOf([], "scrolled");
    }
    if (this.isWheeled) return this.endOrWheelOn();
    if (!this.bookmark.lastRow) this.unread ??= readRows(this.look());
    return this.unread ? this.firstRows(this.unread) : this.laterRows();
  }

  /** Returns whether the list moved. */
  private async goToTop(): Promise<boolean> {
    const { box, isVirtual } = viewportOf(this.look());
    if (!isVirtual) return this.wheelToTop();
    if (box.scrollTop <= 0) return false;
    await scrollBox(box, { top: 0 });
    await nextFrame();
    return true;
  }

  /** Some lists move by a few rows at each turn of the wheel, however far that goes. */
  private async wheelToTop(): Promise<boolean> {
    let turns = 0;
    let first;
    do {
      first = textOfRow(this.look().rows[0] ?? []);
      if (!(await wheelList(this.look(), HEIGHTS_TO_TOP, this.probe))) break;
    } while (++turns < MAX_TURNS_TO_TOP && first !== textOfRow(this.look().rows[0] ?? []));
    return turns > 0;
  }

  /** The rows that were drawn before any scrolling. In an ordinary table, those are all. */
  private async firstRows(unread: Generator<Row>): Promise<Batch> {
    const viewport = viewportOf(this.look());
    const drawn = [];
    while (drawn.length < BATCH_SIZE) {
      const { value: row, done } = unread.next();
      if (done) break;
      drawn.push(row);
    }
    const isLast = drawn.length < BATCH_SIZE;
    const batch = await this.take(viewport.isVirtual && isLast ? this.readyAmong(drawn) : drawn, viewport.origin);
    if (!isLast) return { ...batch, then: "more" };

    this.unread = null;
    const mayHaveMore =
      viewport.isVirtual || (this.probe && !viewport.isScripted && overflowOf(viewport.box, "vertical") > 1);
    this.isWheeled = !this.bookmark.lastRow || !mayHaveMore;
    if (this.isWheeled) return { ...batch, then: "more" };
    await this.scrollOn(viewport);
    return batch;
  }

  /** The rows that scrolling has brought. */
  private async laterRows(): Promise<Batch> {
    const viewport = scrolledViewportOf(this.look());
    const rows = this.freshRows(viewport.origin);
    if (!rows?.some(isData)) return this.waitForRows(viewport, rows === null);
    this.misses = 0;
    this.followsBox = true;
    const batch = await this.take(rows, viewport.origin);
    // What watches for the end of a list must see it leave the view, or it will not load more when it comes back.
    for (let frames = 0; frames < 2 && !viewport.isVirtual; frames++) await nextFrame();
    await this.scrollOn(viewport);
    return batch;
  }

  private freshRows(origin: number): Row[] | null {
    // A list that reuses its rows may show another record that begins alike.
    const { isVirtual, isScripted } = viewportOf(this.look());
    const keepsItsRows = !isVirtual && !isScripted && !canScrollBarGoOn(this.look()) && !this.hasGrown;
    if (keepsItsRows && this.bookmark.isAtEndOf(this.look())) return [];
    const rows = this.bookmark.rowsAfter([...readRows(this.look())], origin);
    if (!rows) return null;
    if (rows.length && !rows.some(isData) && !this.wide) this.trailing = rows;
    return this.readyAmong(rows);
  }

  /** What follows a row that is not drawn whole must wait, but not for ever: a list may have an empty row. */
  private readyAmong(rows: Row[]): Row[] {
    if (this.misses > FEW_MISSES) return rows;
    const headers = this.wide ? [] : namesOf(this.look().columns);
    const at = rows.findIndex((row) => row.kind === "pending" || (isData(row) && missingHeading(row.drawn, headers)));
    return at < 0 || (at === 0 && !this.bookmark.lastRow) ? rows : rows.slice(0, at);
  }

  /** Counts the rows as read, up to the last record among them. */
  private async take(rows: Row[], origin: number): Promise<Batch> {
    const carried = this.unread ? this.trailing : [];
    const isScrolled = this.unread === null;
    this.hasGrown ||= isScrolled;
    const tree = this.tree.read(rows);
    const end = rows.findLastIndex(isData) + 1;
    this.bookmark.advance(rows, origin);
    const empty = rows.slice(0, end).filter(({ kind }) => kind === "pending").length;
    const gaps: Sign[] =
      isScrolled && empty > MAX_EMPTY_ROWS ? [{ name: "scroll", detail: `${empty} rows stayed empty` }] : [];
    const headers = this.headers();
    const whole = await this.widened(rows);
    this.trailing = whole.slice(end);
    const batch = toBatch([...carried, ...whole.slice(0, end)], headers, "scrolled");
    return { ...batch, isScrolled, nested: tree.nested, signs: [...batch.signs, ...tree.signs, ...gaps] };
  }

  private async widened(rows: Row[]): Promise<Row[]> {
    if (!this.wide || !rows.length) return rows;
    const drawn = await widen(
      this.look,
      this.wide,
      rows.map((row) => row.drawn),
    );
    return rows.map((row, at) => (row.kind === "note" ? row : { ...row, drawn: drawn[at] }));
  }

  private headers(): string[] {
    return (this.wide ?? this.look().columns).map(({ name }) => name);
  }

  private batchOf(rows: Row[], then: Batch["then"]): Batch {
    return toBatch(rows, this.headers(), then);
  }

  /** The last row read stays in view, so that the next rows can be joined to it. */
  private scrollOn({ box, isVirtual }: Viewport): Promise<void> {
    const margin = Math.min(box.clientHeight / 3, 80);
    return scrollBox(box, { top: isVirtual ? this.bookmark.offset - margin : box.scrollHeight });
  }

  /** No new row is drawn: the list has ended, is slow, or has been scrolled past the last row read. */
  private async waitForRows(viewport: Viewport, hasLostPlace: boolean): Promise<Batch> {
    const { box, isVirtual, roomBelow } = viewport;
    const isAtBottom = box.scrollTop + box.clientHeight >= box.scrollHeight - 2;
    const expectsMore = hasLostPlace || (isVirtual && roomBelow > 0) || isBusy(this.look());
    const seemsEnded = isAtBottom && !expectsMore;
    const timer = this.probe ? timeToLastTimer() : 0;
    if (seemsEnded && this.misses > 0 && !timer) return isVirtual ? this.end() : this.endOrWheelOn();
    this.misses++;
    const mayOnlyCutOff = !this.followsBox && getComputedStyle(box).overflowY === "hidden";
    if (mayOnlyCutOff && this.misses > MISSES_BEFORE_WHEEL) return this.changeToWheel(box);
    if (this.misses > MAX_MISSES) return this.giveUp("scrolling did not draw the next rows of the list");

    // Lists put off drawing and loading until the scrolling has paused, so scrolling again at once would starve them.
    const before = changeCount();
    const lastLookMs = this.probe ? Math.max(500, timer) : 50;
    await nextChange(seemsEnded ? lastLookMs : 300);

    if (hasLostPlace) {
      const hasWaitedEnough = this.misses % 4 === 0;
      if (isVirtual && hasWaitedEnough) await scrollBox(box, { top: this.bookmark.offset - box.clientHeight / 2 });
    } else if (!isAtBottom && (changeCount() === before || this.misses > 1)) {
      await scrollBox(box, { top: box.scrollTop + (isVirtual ? box.clientHeight / 4 : box.scrollHeight) });
    }
    return this.batchOf([], "scrolled");
  }

  /** The box only cuts the rows off after all. */
  private async changeToWheel(box: Element): Promise<Batch> {
    await scrollBox(box, { top: 0 });
    this.misses = 0;
    const hasMoved = await wheelList(this.look(), 0.5, true);
    this.isWheeled = hasMoved;
    this.followsBox = !hasMoved;
    return this.batchOf([], "scrolled");
  }

  /** The end of the rows, unless the wheel brings more. */
  private async endOrWheelOn(): Promise<Batch> {
    const wasRedrawn = this.bookmark.lastRow !== null && (await wheelList(this.look(), 0.5, this.probe));
    // A script that reuses its rows may leave an old one standing where it is cut off.
    const bottom = bottomOfView(this.look());
    const fresh = wasRedrawn ? this.freshRows(0)?.filter(({ drawn }) => boxOf(drawn.el).top < bottom - 2) : [];
    if (!fresh) return this.findPlaceAgain();
    this.isWheeled = true;
    if (fresh.some(isData)) {
      this.misses = 0;
      return this.take(fresh, 0);
    }
    // The wheel may have moved the list only over rows that were drawn ahead.
    this.misses++;
    if (!canScrollBarGoOn(this.look()) || !this.bookmark.lastRow) {
      return wasRedrawn && this.misses < FEW_MISSES ? this.batchOf([], "scrolled") : this.end();
    }
    return this.misses < MAX_MISSES
      ? this.batchOf([], "scrolled")
      : this.giveUp("the list's scroll bar goes on, and no rows come");
  }

  /** The list has moved past the last row read, or has blanked its rows while it loads others. */
  private async findPlaceAgain(): Promise<Batch> {
    if (++this.misses > FEW_MISSES) return this.giveUp("scrolling skipped some rows of the list");
    await wheelList(this.look(), -0.75, true);
    return this.batchOf([], "scrolled");
  }

  /** A page that is turned next shows its top, so this one is left the same way to be compared with it. */
  private async end(): Promise<Batch> {
    const batch = this.batchOf(this.trailing, "end");
    if (!this.probe) await this.goToTop();
    return batch;
  }

  private giveUp(detail: string): Batch {
    return { ...this.batchOf([], "end"), signs: [{ name: "scroll", detail }] };
  }
}
