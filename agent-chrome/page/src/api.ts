// What the driver can call, by name. Arguments and answers are JSON, and an element is given by its number.

import { chooseNative, nativeOptions, openList, readNative } from "./choosing/native.ts";
import { closePopup, offerPaste, offstage } from "./input/person.ts";
import { nextChange } from "./dom/changes.ts";
import { pageState } from "./dom/page-state.ts";
import { exportStorage, importStorage } from "./dom/storage.ts";
import { timeToLastTimer } from "./dom/timers.ts";
import { controlOf } from "./finding/controls.ts";
import { modalText } from "./finding/modals.ts";
import { nearMatches } from "./finding/near.ts";
import { findAt, findTarget } from "./finding/targets.ts";
import { aimAndArm, arm, settle } from "./input/actions.ts";
import { announce } from "./input/events.ts";
import { fileField } from "./input/files.ts";
import { beginFill, endFill } from "./input/fill.ts";
import { keyTarget, nextKeyTarget, takeFocus, typedValue } from "./input/focus.ts";
import { aimThrough, framePlace } from "./input/frames.ts";
import { disarm } from "./input/guard.ts";
import { readBack } from "./input/read-back.ts";
import { scrollAround } from "./input/scroll.ts";
import { forgetSpots } from "./input/spots.ts";
import { findByHints } from "./lasting/healing.ts";
import { findWithHints, type Hints, hintsFor } from "./lasting/hints.ts";
import { beginJob, endJob, nextMove } from "./moves/jobs.ts";
import { describe, type Described, unchangedElement } from "./naming/describe.ts";
import { isShown } from "./naming/faces.ts";
import { elementOf } from "./naming/refs.ts";
import { checkedOf } from "./naming/states.ts";
import { drawnTickState } from "./naming/ticks.ts";
import { countStatedBy } from "./pagers/paging.ts";
import { reachOf } from "./reach/reach.ts";
import { elementBox, pageBoxes } from "./reading/boxes.ts";
import { beginReading, readOn } from "./reading/cursor.ts";
import { drawMarks, labelSpots } from "./reading/marks.ts";
import { embeddedFile, newShownFiles, passShownFiles, readyToPrint, saveShownFile } from "./reading/shown-files.ts";
import { aimFor, targetWithHints } from "./recording/aims.ts";
import { unwatch, watch } from "./recording/watching.ts";
import { rehearse } from "./rehearsal.ts";
import { findTables } from "./tables/candidates.ts";
import { nextFolded, nextRows, pagerAround, tableState } from "./tables/state.ts";
import { mayNeedKeys, needsJob } from "./widgets/filling.ts";

export const API: Record<string, (...args: never[]) => unknown> = {
  // The page
  changed: nextChange,
  exportStorage,
  importStorage,
  pageState,
  rehearse,
  settle,
  timeToLastTimer,

  // Finding
  controlOf,
  findAt,
  findTarget,
  nearMatches,
  reachOf,
  checked: (id: number): boolean | string | null => checkedOf(elementOf(id)) ?? drawnTickState(elementOf(id)),
  describe: (id: number): Described => {
    forgetSpots();
    return describe(unchangedElement(id));
  },
  shown: (id: number): boolean => isShown(elementOf(id)),

  // Targets that last, and watching a person
  aimFor,
  findByHints,
  findWithHints,
  hintsFor: (id: number): Hints => hintsFor(elementOf(id), false),
  lastingTarget: (id: number): unknown => targetWithHints(elementOf(id)),
  unwatch,
  watch,

  // Mouse and keys
  aim: aimAndArm,
  aimThrough,
  arm,
  disarm,
  framePlace,
  keyTarget,
  nextKeyTarget,
  scrollAround,
  takeFocus,
  typedValue,

  // Fields
  beginFill: (id: number, text: string, secret: boolean, commit: boolean, mayBeJob: boolean): unknown =>
    mayBeJob && !secret && needsJob(unchangedElement(id), text, commit) ? { how: "job" } : beginFill(id, text, secret),
  endFill,
  fileField,
  mayNeedKeys,
  readBack,
  announce: (id: number): void => announce(elementOf(id)),

  // Native drop-downs
  chooseNative,
  nativeOptions,
  openList,
  offstage,
  modalText,
  closePopup,
  offerPaste,
  readNative,
  isNativeList: (id: number): boolean => elementOf(id) instanceof HTMLSelectElement,

  // Jobs on what a library draws
  body: (): Described => describe(document.body),
  beginJob,
  endJob,
  nextMove,

  // Reading and pictures
  beginReading,
  box: elementBox,
  drawMarks,
  labelSpots,
  readOn,
  view: pageBoxes,

  // Files
  embeddedFile,
  newShownFiles,
  passShownFiles,
  readyToPrint,
  saveShownFile,

  // Tables
  countStatedBy,
  findTables,
  nextFolded,
  nextRows,
  pagerAround,
  tableState,
};
