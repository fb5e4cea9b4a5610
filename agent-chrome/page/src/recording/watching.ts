// Watches a person work, and tells the driver what they have meant. It listens only between `watch` and `unwatch`.

import { elementAt, focusedElement, isWholePage } from "../dom/tree.ts";
import { isEditable, takesText, usableAround } from "../naming/roles.ts";
import { isSubmitButton, membersOf, formOrDialogOf } from "../reach/forms.ts";
import { type Act, clickOn, type Doing, intentOf } from "./acts.ts";
import { Clicking } from "./clicking.ts";
import { Entering } from "./entering.ts";
import { type Field, fieldAround } from "./fields.ts";
import { hoversBefore, lookForOpened, noteOver, notePress } from "./hovering.ts";
import { isInLogin } from "./logins.ts";
import { Switching } from "./switching.ts";

/** Something that is being done, and what the driver was last told of it. */
interface Entry {
  number: number;
  doing: Doing;
  isLogin: boolean;
  told: string;
  /** When it is no longer looked at. */
  endsAt: number;
}

const LOOK_MS = 120;
/** A field may take its value only once it has been left. */
const LINGER_MS = 600;
/** The latest is last. */
let entries: Entry[] = [];
let count = 0;
let timer = 0;
let nextLookAt = 0;
/** Set from a key to the click that it may cause, which is no act of its own. */
let isKeyTold = false;

function tell(entry: Entry): void {
  const acts = entry.doing.acts();
  // Nothing that is typed at a login leaves the page.
  const told = JSON.stringify(entry.isLogin ? acts.map(({ op, aim }) => ({ op, aim })) : acts);
  if (told === entry.told) return;
  entry.told = told;
  agentNodeSaw(`{"type":"acts","group":"${entry.number}","isLogin":${entry.isLogin},"acts":${told.toWellFormed()}}`);
}

function look(): void {
  entries.forEach(tell);
  entries = entries.filter((entry) => entry.endsAt > performance.now());
}

function current(): Doing | undefined {
  return entries.find((entry) => entry.endsAt === Infinity)?.doing;
}

function begin(doing: Doing, el: Element): void {
  look();
  for (const entry of entries) entry.endsAt = Math.min(entry.endsAt, performance.now() + LINGER_MS);
  entries.push({ number: ++count, doing, isLogin: isInLogin(el), told: "", endsAt: Infinity });
  look();
}

/** What follows, such as "Reset", may change the fields, and that is not what the person has entered. */
function endEarlier(): void {
  look();
  entries = entries.slice(-1);
}

function workOn(field: Field, hovers: Act[], click: Act | null): Doing {
  const isSwitch = field.kind === "tick" || field.kind === "slider";
  return isSwitch ? new Switching(field, hovers, click) : new Entering(field, hovers, click);
}

/** An event does not show what lies in a closed shadow root. */
function targetOf(event: Event): Element | null {
  const [first] = event.composedPath();
  const isPointed = event instanceof PointerEvent && event.type !== "click";
  return (isPointed ? elementAt(event.clientX, event.clientY) : null) ?? (first instanceof Element ? first : null);
}

function onPress(event: Event): void {
  const el = targetOf(event);
  if (!el || (event as PointerEvent).button !== 0) return;
  isKeyTold = false;
  lookForOpened();
  const doing = current();
  if (!doing?.takesPress(el)) {
    const [field, hovers] = [fieldAround(el), hoversBefore(el)];
    const leavesField = doing instanceof Entering || doing instanceof Switching;
    begin(field ? workOn(field, hovers, clickOn(usableAround(el))) : new Clicking(el, hovers, leavesField), el);
  }
  notePress(el);
}

function onClick(event: Event): void {
  const el = targetOf(event);
  const isByKey = (event as PointerEvent).pointerType === "" && el !== null;
  if (isByKey && !isKeyTold && !fieldAround(el) && !current()?.takesKeysIn(el)) begin(new Clicking(el, [], false), el);
  if (current() instanceof Clicking && current()?.acts().length) endEarlier();
}

/** Makes the work on the focused field the current one. */
function turnToFocus(): void {
  const el = focusedElement();
  if (!el || (isWholePage(el) && !isEditable(el)) || current()?.takesKeysIn(el)) return;
  const field = fieldAround(el);
  if (!field || field.kind === "menu") return;
  const doing = workOn(field, [], null);
  doing.takesKeysIn(el);
  begin(doing, el);
}

function onKey(event: Event): void {
  const { key, isComposing } = event as KeyboardEvent;
  isKeyTold = false;
  if (/^(Tab|Shift|Control|Alt|Meta|Escape)$/.test(key)) return;
  turnToFocus();
  const [el, doing] = [focusedElement(), current()];
  if (/^Arrow(Down|Up)$/.test(key) && doing instanceof Entering) doing.noteArrow();
  if (key !== "Enter" || isComposing || !(el instanceof HTMLInputElement) || !takesText(el)) return;
  if (!(doing instanceof Entering) || doing.hasPopup) return;
  const submit = membersOf(formOrDialogOf(el)).find(isSubmitButton);
  const press: Act = { op: "press", aim: doing.aim, parameters: { key }, intent: submit ? intentOf(submit) : "plain" };
  begin({ acts: () => [press], takesPress: () => false, takesKeysIn: () => false }, el);
  endEarlier();
  isKeyTold = true;
}

function onBeforeInput(event: Event): void {
  // Enter in a one-line field enters nothing, and has been told as a key.
  if (!isKeyTold || (event as InputEvent).inputType !== "insertLineBreak") turnToFocus();
}

function onChange(event: Event): void {
  const el = targetOf(event);
  if (el instanceof HTMLInputElement && el.type === "file" && el.files?.length) agentNodeSaw('{"type":"files"}');
  look();
}

function onOver(event: Event): void {
  const el = targetOf(event);
  if (el) noteOver(el);
  lookAround();
}

/** On a large page a look takes long, so they are spaced by what they cost. */
function lookAround(): void {
  const began = performance.now();
  if (began < nextLookAt) return;
  lookForOpened();
  nextLookAt = performance.now() + 5 * (performance.now() - began);
}

function onDrop(event: Event): void {
  const [doing, el] = [current(), targetOf(event)];
  if (doing instanceof Clicking && el) doing.noteDrop(el);
}

function onLeaving(): void {
  const doing = current();
  if (doing instanceof Clicking) doing.noteLeaving();
  look();
}

const HANDLERS: Record<string, (event: Event) => void> = {
  pointerdown: onPress,
  pointerover: onOver,
  click: onClick,
  keydown: onKey,
  beforeinput: onBeforeInput,
  input: look,
  change: onChange,
  drop: onDrop,
  beforeunload: onLeaving,
};

function listen(event: Event): void {
  // The live view's own stand-in for a native popup announces what it has chosen.
  if (event.isTrusted || event.type === "input") HANDLERS[event.type](event);
}

/** `document.open()` drops the listeners, so the driver calls this again and again. */
export function watch(): void {
  for (const type of Object.keys(HANDLERS)) addEventListener(type, listen, true);
  timer ||= setInterval(() => {
    look();
    if (document.documentElement) lookAround();
  }, LOOK_MS);
}

export function unwatch(): void {
  look();
  for (const type of Object.keys(HANDLERS)) removeEventListener(type, listen, true);
  clearInterval(timer);
  timer = 0;
  entries = [];
}
