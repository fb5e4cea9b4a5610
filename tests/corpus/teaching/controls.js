// How the scripted person works each kind of control under forms/. Any value will do: a replay must send the same.

import { setTimeout as pause } from "node:timers/promises";

const BRIEFLY_MS = 500;
const CONFIRM = ["OK", "Ok", "确定", "确认", "Apply", "Confirm", "Done"];

const along = (face, part) => ({ x: face.x + face.width * part, y: face.y + Math.min(face.height / 2, 18) });

async function clickIfSeen(person, words, at = -1) {
  const place = await person.find(words, at, BRIEFLY_MS);
  if (place) await person.clickAt(place);
  return Boolean(place);
}

/** Clicks the field, and else its ends, where its picker's button may be, until the words show. */
async function open(person, face, words) {
  const right = face.x + face.width;
  for (const x of [along(face, 0.3).x, right - 14, right + 14, face.x + 14]) {
    await person.clickAt({ x, y: along(face, 0).y });
    if (await person.find(words, 0, 2 * BRIEFLY_MS)) return true;
  }
  return false;
}

async function pick(person, face, wordings, typed) {
  if (!(await open(person, face, wordings[0]))) {
    await person.clickAt(along(face, 0.1));
    return person.type(typed);
  }
  for (const words of wordings) await clickIfSeen(person, words, 0);
  await clickIfSeen(person, CONFIRM);
}

async function choose(person, face, ...path) {
  await person.clickAt(along(face, 0.7));
  for (const words of path) await person.click(words, -1);
}

async function search(person, face) {
  await person.clickAt(along(face, 0.5));
  person.send({ type: "text", text: "成" });
  await person.find(["成都", "都"], -1);
  await person.click(["成都", "都"], -1);
}

async function type(person, face, text) {
  await person.clickAt({ x: along(face, 0.5).x, y: face.y + Math.min(face.height / 2, 22) });
  await person.type(text);
}

/** The longest name that a control's own begins with says how it is worked. */
const WAYS = {
  select: (person, face) => choose(person, face, "上海"),
  multiple: (person, face) => choose(person, face, "上海"),
  remote: search,
  autocomplete: search,
  cascader: (person, face) => choose(person, face, "四川", "成都"),
  "tree-select": (person, face) => choose(person, face, "四川"),
  tree: (person) => clickBefore(person, ["成都", "四川"]),
  radio: (person) => person.click("成都"),
  boxes: (person) => person.click("上海"),
  checkbox: (person) => person.click("同意"),
  switch: (person, face) => person.clickAt(along(face, 0.5)),
  slider: (person, face) =>
    person.drag(face.handle ?? along(face, 0), {
      x: (face.handle ?? face).x + 90,
      y: (face.handle ?? along(face, 0)).y,
    }),
  number: (person, face) => type(person, face, "1234.5"),
  mask: (person, face) => type(person, face, "2125550147"),
  editor: (person, face) => type(person, face, "Paid in full"),
  date: (person, face) => pick(person, face, ["11"], "11112025"),
  month: (person, face) => pick(person, face, [["Mar", "March", "3月", "三月", "03"]], "2025-03"),
  time: (person, face) => pick(person, face, [["02", "2", "02:00", "03"]], "14:35"),
  range: (person, face) => pick(person, face, ["11", "20"], "2025-03-04"),
};

async function clickBefore(person, words) {
  const place = await person.must(person.find(words, -1), words);
  await person.clickAt({ x: place.x - 42, y: place.y });
}

export async function workControl(person, control) {
  const [kind] = Object.keys(WAYS)
    .filter((name) => control.startsWith(name))
    .toSorted((a, b) => b.length - a.length);
  await person.must(person.find("提交", 0, 15_000), "the form");
  await person.enter("[name=note]", "Q4");
  const isSmall = /^(switch|tree$|radio|boxes|checkbox)/.test(kind);
  await WAYS[kind](
    person,
    (await person.look("face", isSmall ? 12 : 50, undefined, isSmall ? BRIEFLY_MS : undefined)) ?? {
      x: 0,
      y: 0,
      width: 0,
      height: 0,
    },
  );
  await person.clickAt({ x: 1100, y: 30 });
  await pause(BRIEFLY_MS);
  await person.click("提交");
  await person.waitForSite();
}

/** Whether the form has sent one value, and another than it would have untouched. */
export function wasWorked(control, received) {
  const value = received[0]?.split(" ").slice(1).join(" ") ?? "";
  const untouched = control === "switch-off" ? /^true$/ : /^(|bj|0|false|null|undefined|NaN.*|1970.*|Inval.*|00:00)$/;
  return received.length === 1 && !untouched.test(value);
}
