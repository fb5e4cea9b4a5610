// Moves a drawn slider to a number: by its keys where it takes them, or else by dragging its handle.

import { classOf, presentIn, presentNodes } from "../dom/presence.ts";
import { ancestorsOf, focusedElement, parentOf, queryWithin, selfAndAncestors } from "../dom/tree.ts";
import { boxOf } from "../dom/visibility.ts";
import { until } from "../dom/waiting.ts";
import { isAnimating } from "../input/movement.ts";
import { type Hands, type Outcome, tried } from "../moves/hands.ts";
import { mention } from "../naming/describe.ts";
import { fieldBehind } from "../naming/stand-ins.ts";
import { Refusal } from "../refusal.ts";

const SLIDER = /slider|(^| )irs( |$)|noUi-target/i;
const HANDLE = /handle|thumb|knob|slider.*(button|btn)/i;
const MAX_HANDLE_SIZE = 48;
/** Further than this, the handle is dragged most of the way. */
const MAX_KEYS = 120;
const MAX_DRAGS = 14;
const PROBE_PIXELS = 40;
const ANSWER_MS = 300;

/** Something on the page that may say where the slider stands. */
type Gauge = () => number;

/** The slider that `el` is, or is a part of. */
export function sliderAround(el: Element): Element | undefined {
  if (el.matches("input,textarea,select")) return undefined;
  const parts = selfAndAncestors(el, 5);
  const sliders = parts.filter((part) => SLIDER.test(classOf(part)) && boxOf(part).height < 120);
  if (sliders.length || el.matches("[role=slider]")) return sliders.at(-1) ?? parentOf(el) ?? el;
  return presentIn(el).find((part) => SLIDER.test(classOf(part)));
}

function handleOf(el: Element, slider: Element): Element | undefined {
  const isSmall = (part: Element): boolean => Math.max(boxOf(part).width, boxOf(part).height) <= MAX_HANDLE_SIZE;
  const parts = [el, ...presentIn(slider)].filter(isSmall);
  return parts.find((part) => part.matches("[role=slider]")) ?? parts.find((part) => HANDLE.test(classOf(part)));
}

function numberIn(text: string | null | undefined): number {
  const digits = /^\D{0,12}?(-?\d[\d, ]*(\.\d+)?)\D{0,12}$/.exec(text?.trim() ?? "")?.[1];
  return digits ? Number(digits.replace(/[, ]/g, "")) : NaN;
}

/** ARIA first, then the fields that a form would send, and last the numbers that are shown beside it. */
export function gaugesOf(el: Element, slider: Element): Gauge[] {
  const stated = [el, slider, ...queryWithin(slider, "*")].filter((part) => part.hasAttribute("aria-valuenow"));
  if (stated.length) return [(): number => numberIn(stated[0].getAttribute("aria-valuenow"))];
  const around = ancestorsOf(slider, 2).findLast((box) => box.querySelectorAll("*").length < 200) ?? slider;
  const fields = [fieldBehind(el) ?? [], ...queryWithin(around, "input")].flat() as HTMLInputElement[];
  const holders = [...around.querySelectorAll("*")].filter((part) => !part.childElementCount);
  const tips = (): number[] => {
    const boxes = [...document.querySelectorAll("[class*=tooltip],[class*=popover],[class*=tips]")];
    const nodes = boxes.flatMap((box) => (box.checkVisibility() ? [...presentNodes(box)] : []));
    return nodes.map((node) => numberIn(node.textContent)).filter((number) => !Number.isNaN(number));
  };
  return [
    ...fields.map((field) => (): number => numberIn(field.value)),
    ...holders.map((holder) => (): number => numberIn(holder.textContent)),
    (): number => tips().at(-1) ?? NaN,
  ];
}

export async function slide(hands: Hands, el: Element, slider: Element, text: string): Promise<Outcome> {
  const wanted = numberIn(text);
  const handle = handleOf(el, slider);
  if (Number.isNaN(wanted)) throw new Refusal("VALUE_REJECTED", `${mention(el)} is a slider, and takes a number`);
  if (!handle) throw new Refusal("NOT_ACTIONABLE", `${mention(el)} is a slider whose handle cannot be found; use drag`);
  const sliding = new Sliding(hands, el, slider, handle);
  const reached = await sliding.moveTo(wanted);
  (focusedElement() as HTMLElement | null)?.blur();
  if (reached !== wanted)
    throw new Refusal("VALUE_REJECTED", `${mention(el)} stands at ${reached}, and does not stop at ${wanted}`);
  return { value: String(reached) };
}

class Sliding {
  readonly #hands: Hands;
  readonly #el: Element;
  readonly #slider: Element;
  readonly #handle: Element;
  readonly #isUpright: boolean;
  #gauges: Gauge[];

  constructor(hands: Hands, el: Element, slider: Element, handle: Element) {
    this.#hands = hands;
    this.#el = el;
    this.#slider = slider;
    this.#handle = handle;
    this.#isUpright = boxOf(slider).height > boxOf(slider).width;
    this.#gauges = gaugesOf(el, slider);
  }

  /** Returns where it stands in the end. */
  async moveTo(wanted: number): Promise<number> {
    this.#checkRange(wanted);
    if (this.#gauges.length === 1 && this.#value() === wanted) return wanted;
    const step = await this.#probe((sign) => this.#press(sign, 1));
    if (!step || Math.abs(wanted - this.#value()) > MAX_KEYS * step) await this.#dragTo(wanted, step);
    for (let rounds = 0; step && rounds < 3; rounds++) {
      const keys = Math.round((wanted - this.#value()) / step);
      if (keys) await this.#moved(() => this.#press(Math.sign(keys), Math.min(Math.abs(keys), 1000)));
    }
    await this.#hands.settle();
    return this.#value();
  }

  #checkRange(wanted: number): void {
    const stated = [this.#el, this.#slider, this.#handle].find((part) => part.hasAttribute("aria-valuemax"));
    const [least, most] = ["min", "max"].map((end) => numberIn(stated?.getAttribute(`aria-value${end}`)));
    if (wanted < least || wanted > most) {
      throw new Refusal("VALUE_REJECTED", `${mention(this.#el)} goes from ${least} to ${most}; it was left as it was`);
    }
  }

  #value(): number {
    return Number(this.#gauges[0]().toFixed(9));
  }

  /** Nudges the slider. What changes with that is its gauge. Returns by how much, or 0. */
  async #probe(nudge: (sign: number) => Promise<boolean>): Promise<number> {
    for (const sign of [1, -1, 1]) {
      const before = this.#gauges.map((gauge) => gauge());
      const moved = (): Gauge[] => this.#gauges.filter((gauge, at) => Math.abs(gauge() - before[at]) > 0);
      if (!(await nudge(sign))) return 0;
      if (!(await until(() => moved().length, ANSWER_MS))) continue;
      const [gauge] = moved();
      const change = Math.abs(gauge() - before[this.#gauges.indexOf(gauge)]);
      this.#gauges = [gauge];
      return change;
    }
    return 0;
  }

  async #moved(move: () => Promise<boolean>): Promise<boolean> {
    const before = this.#value();
    return (await move()) && Boolean(await until(() => this.#value() !== before, ANSWER_MS));
  }

  async #press(sign: number, count: number): Promise<boolean> {
    const parts = [...selfAndAncestors(this.#handle, 6), ...queryWithin(this.#slider, "[tabindex]")];
    const focusable = parts.find((part) => part.matches("[tabindex],a[href],button") && this.#slider.contains(part));
    const keys = this.#isUpright ? ["ArrowDown", "ArrowUp"] : ["ArrowLeft", "ArrowRight"];
    return focusable !== undefined && tried(this.#hands.press(focusable, keys[sign > 0 ? 1 : 0], count));
  }

  async #drag(pixels: number): Promise<boolean> {
    const handle = this.#handle.isConnected ? this.#handle : handleOf(this.#slider, this.#slider);
    await until(() => !isAnimating(this.#slider), 600);
    const by = this.#isUpright ? { x: 0, y: -pixels } : { x: pixels, y: 0 };
    return handle !== undefined && tried(this.#hands.drag(handle, by));
  }

  /** Drags until the value is within `tolerance`. Each drag shows better how far a pixel goes. */
  async #dragTo(wanted: number, tolerance: number): Promise<void> {
    let perPixel = (await this.#probe((sign) => this.#drag(sign * PROBE_PIXELS))) / PROBE_PIXELS;
    if (!perPixel) {
      throw new Refusal(
        "NOT_ACTIONABLE",
        `${mention(this.#el)} is a slider that shows no number, or does not move; use drag`,
      );
    }
    const { width, height } = boxOf(this.#slider);
    const length = Math.max(width, height);
    for (let drags = 0; drags < MAX_DRAGS && Math.abs(wanted - this.#value()) > tolerance; drags++) {
      const before = this.#value();
      const pixels = Math.max(-length, Math.min(length, (wanted - before) / perPixel));
      const hasMoved = await this.#moved(() => this.#drag(pixels));
      if (!hasMoved && Math.abs(pixels) > PROBE_PIXELS) return;
      if (!hasMoved) perPixel /= 1.5;
      else if (Math.abs(pixels) > PROBE_PIXELS) perPixel = Math.abs((this.#value() - before) / pixels);
    }
  }
}
