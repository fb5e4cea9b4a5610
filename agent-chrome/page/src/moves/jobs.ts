// Runs a job as a plain async function, and hands its moves to the driver one at a time.

import { choose } from "../choosing/choose.ts";
import { addListeners } from "../input/listeners.ts";
import { holdForms } from "../input/guard.ts";
import { unchangedElement } from "../naming/describe.ts";
import { noteWorkedOn } from "../naming/refs.ts";
import { Refusal } from "../refusal.ts";
import { fillWidget, retype } from "../widgets/filling.ts";
import { Hands, type Job, type Outcome, type Report, Stopped, type Turn } from "./hands.ts";

interface Running {
  /** The driver's wait for the next move. */
  turn: PromiseWithResolvers<Turn>;
  /** The job's wait for the report on its last. */
  report: PromiseWithResolvers<Report>;
}

let running: Running | null = null;

function doJob(hands: Hands, el: Element, job: Job): Promise<Outcome> {
  if (job.kind === "choose") return choose(hands, el, job.options);
  return job.kind === "fill"
    ? fillWidget(hands, el, job.text)
    : retype(hands, el as HTMLInputElement, job.text, job.commit);
}

/** Returns the job's first move. */
export function beginJob(id: number, job: Job): Promise<Turn> {
  noteWorkedOn(null);
  const el = unchangedElement(id);
  noteWorkedOn(el);
  const own: Running = { turn: Promise.withResolvers(), report: Promise.withResolvers() };
  running = own;
  addListeners();

  function send(turn: Turn): Promise<Report> {
    own.report = Promise.withResolvers();
    own.turn.resolve(turn);
    return own.report.promise;
  }
  function end(outcome: Outcome | null): void {
    own.turn.resolve({ move: "done", outcome });
  }
  function fail(error: unknown): void {
    if (error instanceof Stopped) end(null);
    // The driver takes a stale ref for a page that has moved on.
    else if (error instanceof Refusal && error.code === "STALE_REF")
      own.turn.reject(new Refusal("NOT_ACTIONABLE", error.message));
    else own.turn.reject(error);
  }

  doJob(new Hands(send), el, job).then(end, fail);
  return own.turn.promise;
}

/** Takes the report on the last move, and returns the next. */
export function nextMove(report: Report): Promise<Turn> {
  if (!running) throw new Error("no job is running");
  running.turn = Promise.withResolvers();
  running.report.resolve(report);
  return running.turn.promise;
}

/** A job that is given up never hears of its last move, and so makes no other. */
export function endJob(): void {
  running = null;
  noteWorkedOn(null);
  holdForms(false);
}
