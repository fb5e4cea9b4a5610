import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside } from "../support/page.js";

const inPage = pageBeside(import.meta.url, "context.html");
const inBarePage = pageBeside(import.meta.url, "bare.html");
const inFormsPage = pageBeside(import.meta.url, "forms.html");

function textsAround(selector) {
  return engine.reachOf(ref(selector)).around.map(({ text }) => text);
}

function amountsBeside(selector) {
  return engine.reachOf(ref(selector)).amounts.map(({ text }) => text);
}

for (const [sentence, selector, expected] of [
  ["a button in a list of buttons gets the text of its table row", "#in-row", ["Ann", "10.00", "Pay"]],
  ["a row with no headings is a record if the next has the same button", "#in-headless-row", ["Cy", "Remove"]],
  ["a button in a toolbar gets the visible text of its section", "#in-toolbar", ["Transfer", "Send", "or", "Cancel"]],
  [
    "shadow text, outputs, pictures and read-only values count",
    "#among-others",
    ["Price", "seven", "eight", "Visa", "nine", "••••", "Buy"],
  ],
  ["a frame gets the text around it", "iframe", ["Card payment"]],
  ["a layout table's row is not enough", "#in-layout", ["Fee", "five", "All correct?", "Confirm"]],
]) {
  test(sentence, async () => assert.deepEqual(await inPage(textsAround, selector), expected));
}

test("a button in a bare body gets the body's text", async () => {
  assert.deepEqual(await inBarePage(textsAround, "button"), ["Amount", "120.00", "Pay"]);
});

test("a button in a form gets the form's text, and the lines just before it", async () => {
  const expected = [..."1234567", "Checkout", "Deliver to Ann", "Sure about this?", "Order"];
  assert.deepEqual(await inFormsPage(textsAround, "#in-form"), expected);
});

test("a button whose form holds nothing else also gets its section", async () => {
  assert.deepEqual((await inFormsPage(textsAround, "#wrapped")).slice(-2), ["Donate", "Ten a month"]);
});

test("amounts elsewhere leave out the other rows, times and what is hidden", async () => {
  assert.deepEqual(await inPage(amountsBeside, "#in-row"), ["900", "30.00"]);
});

test("a control outside a table sees the amounts of all its rows", async () => {
  assert.deepEqual(await inPage(amountsBeside, "#in-toolbar"), ["900", "10.00", "20.00", "30.00"]);
});

test("each text says whether it moves", async () => {
  const around = await inPage(async () => {
    for (const seconds of ["59", "58", "57"]) {
      $("#seconds").textContent = seconds;
      await engine.nextChange(1e9);
    }
    return engine.reachOf(ref("#by-counter")).around;
  });
  assert.deepEqual(around.slice(0, 2), [
    { text: "Expires in", motion: "still" },
    { text: "57", motion: "counting" },
  ]);
});

test("on a big flat page, the nearest texts and amounts are kept", async () => {
  const { around, amounts } = await inBarePage(() => {
    const button = $("button");
    const lines = Array.from({ length: 5000 }, (_, at) => `<p>${at}.00</p>`);
    button.insertAdjacentHTML("beforebegin", lines.slice(0, 2500).join(""));
    button.insertAdjacentHTML("afterend", lines.slice(2500).join(""));
    return engine.reachOf(engine.idOf(button));
  });
  assert.deepEqual([around.length, around[0].text, around.at(-1).text], [400, "2300.00", "2698.00"]);
  assert.deepEqual([amounts.length, amounts[0].text, amounts.at(-1).text], [500, "2050.00", "2948.00"]);
});
