import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside, tab } from "../support/page.js";

const inPage = pageBeside(import.meta.url, "pointer.html");
const HOUR_MS = 3_600_000;

async function clickOn(selector) {
  const { point } = await tab.evaluate((it) => engine.aim(ref(it), true, false), selector);
  await tab.mouse.click(point.x, point.y);
}

/** The guard's verdict, and the clicks that reached the page. */
function outcome() {
  return tab.evaluate("[engine.disarm(), clicks]");
}

for (const [sentence, selector, expected] of [
  ["a hidden button cannot be aimed at", "#hidden", /^it is hidden$/],
  ["a disabled button cannot be aimed at", "#off", /^it is disabled$/],
  ["a moving button cannot be aimed at", "#moving", /^it is moving$/],
  ["a button that takes no mouse events cannot be aimed at", "#deaf", /^it takes no mouse events$/],
  ["what covers a button is named", "#covered", /^it is covered by .* <div#mask>$/],
]) {
  test(sentence, async () => {
    const { obstacle } = await inPage((it) => engine.aim(ref(it), true, false), selector);
    assert.match(obstacle, expected);
  });
}

test("a far button is scrolled to, and the click lands", async () => {
  const { point } = await inPage(() => engine.aimAndArm(ref("#far"), true, false, true));
  await tab.mouse.click(point.x, point.y);
  assert.deepEqual(await outcome(), ["landed", ["far"]]);
});

test("a click on anything else is cancelled", async () => {
  await inPage(() => engine.arm(ref("#save")));
  await clickOn("#other");
  assert.deepEqual(await outcome(), ["missed", []]);
});

test("a guard with no element cancels every click", async () => {
  await inPage(() => engine.arm(null, null));
  await clickOn("#save");
  assert.deepEqual(await outcome(), ["missed", []]);
});

test("a press that never becomes a click is broken", async () => {
  await inPage(() => engine.arm(ref("#dying")));
  await clickOn("#dying");
  assert.equal(await tab.evaluate(() => engine.disarm()), "broken");
});

test("a click before the deadline lands", async () => {
  await inPage((notAfter) => engine.arm(ref("#save"), notAfter), Date.now() + HOUR_MS);
  await clickOn("#save");
  assert.deepEqual(await outcome(), ["landed", ["save"]]);
});

test("a click after the deadline is cancelled", async () => {
  await inPage((notAfter) => engine.aimAndArm(ref("#save"), true, false, true, notAfter), Date.now() - HOUR_MS);
  await clickOn("#save");
  assert.deepEqual(await outcome(), ["missed", []]);
});

test("a release after the deadline is cancelled, though the press was in time", async () => {
  const { point } = await inPage(
    (notAfter) => engine.aimAndArm(ref("#save"), true, false, true, notAfter),
    Date.now() + HOUR_MS,
  );
  await tab.mouse.move(point.x, point.y);
  await tab.mouse.down();
  await tab.evaluate(() => void (Date.now = () => Infinity));
  await tab.mouse.up();
  assert.deepEqual(await outcome(), ["missed", []]);
});

test("a click that was in time is not called missed for a late one", async () => {
  await inPage((notAfter) => engine.arm(ref("#save"), notAfter), Date.now() + HOUR_MS);
  await clickOn("#save");
  await tab.evaluate(() => void (Date.now = () => Infinity));
  await clickOn("#save");
  assert.deepEqual(await outcome(), ["landed", ["save"]]);
});

test("settling says why the browser did not send a form", async () => {
  await inPage(() => engine.arm(ref("#send")));
  await clickOn("#send");
  const { refused } = await tab.evaluate(() => engine.settle(100));
  assert.match(refused.join(), /^the form is not valid.* textbox "Email"/);
});

test("a point in a frame is carried past its border and padding", async () => {
  const aimed = await inPage(() => engine.aimThrough(ref("iframe"), { x: 10, y: 20 }));
  assert.deepEqual(aimed, { point: { x: 418, y: 38 } });
});

test("the page scrolls by an amount", async () => {
  assert.deepEqual(await inPage(() => engine.scrollAround(null, "down", 300)), {
    x: 0,
    y: 300,
    moved: true,
    atEnd: false,
  });
});

test("a box says when it has been scrolled to its end", async () => {
  assert.equal((await inPage(() => engine.scrollAround(ref("#list"), "down", 9000))).atEnd, true);
});
