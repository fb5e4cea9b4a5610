// Work on a check box or a slider, which comes to the state that it is left in.

import { isWithin } from "../dom/tree.ts";
import { checkedOf } from "../naming/states.ts";
import { drawnTickState } from "../naming/ticks.ts";
import { gaugesOf, sliderAround } from "../sliders/slider.ts";
import type { Act, Doing } from "./acts.ts";
import { type Aim, aimAtField } from "./aims.ts";
import { type Field, fieldAround } from "./fields.ts";

export class Switching implements Doing {
  readonly #field: Field;
  readonly #aim: Aim;
  /** Each gives a number or a state. The first that has moved is believed. */
  readonly #gauges: (() => number | boolean)[];
  readonly #before: (number | boolean)[];
  readonly #hovers: Act[];
  /** The click itself, for a control whose state cannot be read. */
  #act: Act | null;
  #believed = Infinity;

  constructor(field: Field, hovers: Act[], click: Act | null) {
    const { el, kind } = field;
    this.#field = field;
    this.#aim = aimAtField(field);
    this.#gauges =
      kind === "slider"
        ? gaugesOf(el, sliderAround(el) ?? el)
        : [(): boolean => (checkedOf(el) ?? drawnTickState(el)) === true];
    this.#before = this.#gauges.map((gauge) => gauge());
    this.#hovers = hovers;
    const isChosenAlready = el.matches("[type=radio],[role=radio]") && this.#before[0] === true;
    this.#act = isChosenAlready ? this.#actFor(true) : click;
  }

  #actFor(state: number | boolean): Act {
    const aim = this.#aim;
    return typeof state === "boolean"
      ? { op: "check", aim, parameters: { checked: state } }
      : { op: "fill", aim, parameters: { value: String(state) } };
  }

  acts(): Act[] {
    const states = this.#field.el.isConnected ? this.#gauges.map((gauge) => gauge()) : [];
    const moved = states.findIndex(
      (state, at) => !Number.isNaN(state) && (state !== this.#before[at] || at === this.#believed),
    );
    if (moved >= 0 && moved <= this.#believed) {
      this.#believed = moved;
      this.#act = this.#actFor(states[moved]);
    }
    return this.#act ? [...this.#hovers, this.#act] : [];
  }

  takesPress(el: Element): boolean {
    return this.#believed < Infinity && fieldAround(el)?.el === this.#field.el;
  }

  takesKeysIn(el: Element): boolean {
    return isWithin(el, sliderAround(this.#field.el) ?? this.#field.el);
  }
}
