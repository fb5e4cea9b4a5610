// The moves that a job is made of. The engine decides on each, and the driver makes it, if the policy lets it.

import { preferSpot, type Spot } from "../input/spots.ts";
import type { Point } from "../input/hits.ts";
import { describe, type Described } from "../naming/describe.ts";
import { type ErrorCode, Refusal } from "../refusal.ts";

/** What a caller wants of a control. */
export type Job =
  | { kind: "choose"; options: string[] }
  | { kind: "fill"; text: string }
  /** The field has not kept the text that was put in at once. */
  | { kind: "retype"; text: string; commit: boolean };

export interface Choice {
  text: string;
  value: string;
}

export interface Outcome {
  /** What a field holds, unless that is a secret. */
  value?: string | null;
  chosen?: Choice[];
}

export type Move =
  | { move: "click" | "hover"; element: Described }
  | { move: "press"; element: Described; key: string; count: number }
  | { move: "type" | "insert"; element: Described; text: string }
  | { move: "fill"; element: Described; text: string }
  | { move: "choose"; element: Described; options: string[] }
  | { move: "drag"; element: Described; by: Point }
  | { move: "inFrame"; element: Described; job: Job }
  | { move: "settle" }
  | { move: "done" };

/** A move, and the outcome that stands if the page is left or opens a dialog before the next. */
export type Turn = Move & { outcome: Outcome | null };

/** What came of a move. */
export interface Report {
  error?: { code: ErrorCode; message: string };
  /** The policy has refused it, so the job must end. */
  isFinal?: boolean;
  outcome?: Outcome | null;
}

/** The policy has refused a move. The driver tells the caller why, and the job only closes what it has opened. */
export class Stopped extends Error {}

/** Runs `attempt`, and says whether the page let it. */
export async function tried(attempt: Promise<unknown>): Promise<boolean> {
  try {
    await attempt;
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

export class Hands {
  /** See `Turn`. */
  outcome: Outcome | null = null;
  readonly #send: (turn: Turn) => Promise<Report>;

  constructor(send: (turn: Turn) => Promise<Report>) {
    this.#send = send;
  }

  /** With a `name`, the policy and an approver know the element by that. */
  async click(el: Element, spot?: Spot, name?: string): Promise<void> {
    preferSpot(el, spot ?? null);
    const element = describe(el);
    await this.#make({ move: "click", element: { ...element, name: name ?? element.name } });
  }

  async hover(el: Element): Promise<void> {
    await this.#make({ move: "hover", element: describe(el) });
  }

  async press(el: Element, key: string, count: number = 1): Promise<void> {
    await this.#make({ move: "press", element: describe(el), key, count });
  }

  /** Types key by key, over what is selected. */
  async type(el: Element, text: string): Promise<void> {
    await this.#make({ move: "type", element: describe(el), text });
  }

  /** Puts text in at once, over what is selected. */
  async insert(el: Element, text: string): Promise<void> {
    await this.#make({ move: "insert", element: describe(el), text });
  }

  /** Fills a plain field, leaves it, and reads it back. */
  async fill(el: Element, text: string): Promise<Outcome> {
    return this.#make({ move: "fill", element: describe(el), text });
  }

  /** Chooses in a native select. */
  async choose(select: Element, options: string[]): Promise<Outcome> {
    return this.#make({ move: "choose", element: describe(select), options });
  }

  async drag(el: Element, by: Point): Promise<void> {
    await this.#make({ move: "drag", element: describe(el), by });
  }

  /** Has a job done on the body of a frame, by that frame's engine. */
  async inFrame(frame: Element, job: Job): Promise<Outcome> {
    return this.#make({ move: "inFrame", element: describe(frame), job });
  }

  /** Waits for the timers and requests that the moves so far have started. */
  async settle(): Promise<void> {
    await this.#make({ move: "settle" });
  }

  async #make(move: Move): Promise<Outcome> {
    const { error, isFinal, outcome } = await this.#send({ ...move, outcome: this.outcome });
    if (isFinal) throw new Stopped();
    if (error) throw new Refusal(error.code, error.message);
    return outcome ?? {};
  }
}
