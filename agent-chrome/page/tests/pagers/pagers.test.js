import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside, tab } from "../support/page.js";

const inListing = pageBeside(import.meta.url, "listing.html");

async function stateOf(selector) {
  const [table] = await tablesIn(selector);
  return engine.tableState(table.id);
}

/** The state of a table of three rows, with these controls under it. */
async function stateWith(controls) {
  await inListing((html) => ($("#controls").innerHTML = html), controls);
  return tab.evaluate(stateOf, "table");
}

for (const [sentence, controls, next, back] of [
  ["words lead on and back", "<a href=#>上一页</a> <a href=#>下一页</a>", "下一页", "上一页"],
  ["arrows lead on and back", "<button>‹</button> <button>›</button> <button>»</button>", "›", "‹"],
  ["an icon leads on", "<button title=On><i class='fa fa-angle-right'></i>&nbsp;</button>", "On", undefined],
  [
    "numbers lead to the next page, and back to the first",
    "<a href=#>1</a> <a href=#>2</a> <b>3</b> <a href=#>4</a>",
    "4",
    "1",
  ],
  ["dots after the last number lead on", "<a href=#>1</a> <b>2</b> <a href=#>...</a>", "...", "1"],
  [
    "a disabled control does not lead on",
    "<button>Previous</button> <button disabled>Next</button>",
    undefined,
    "Previous",
  ],
]) {
  test(sentence, async () => {
    const state = await stateWith(controls);
    assert.deepEqual([state.next?.name, state.back?.name], [next, back]);
  });
}

for (const [words, expected] of [
  ["共 1,234 条", 1234],
  ["Showing 1 to 10 of 35 entries", 35],
  ["Total records: 25", 25],
  ["已选择 2 项，共25记录", 25],
  ["Total: 1250 USD", null],
  ["10 rows per page", null],
  ["You can export up to 500 records", null],
  ["单次最多导出 500 条记录", null],
  ["2 items in your cart", null],
  ["Only the first 3 results are shown", null],
]) {
  test(`"${words}" states a total of ${expected ?? "nothing"}`, async () => {
    assert.equal((await stateWith(words)).statedTotal, expected);
  });
}

for (const [sentence, controls] of [
  ["English words state the page and the count", "Page 2 of 3"],
  ["Chinese words state the page and the count", "第 2 页，共 3 页"],
  ["a drop-down states the page and the count", "转到 <select><option>1<option selected>2<option>3</select> 页"],
]) {
  test(sentence, async () => {
    const { page, pageCount } = await stateWith(controls);
    assert.deepEqual([page, pageCount], [2, 3]);
  });
}

const NEXT = "<button>Next</button>";

for (const [evidence, controls] of [
  ["a page number in English", `Page 1 of 7 ${NEXT}`],
  ["a page count in Chinese", `共 7 页 ${NEXT}`],
  ["a run of usable numbers", `<b>1</b> <a href=#>2</a> ${NEXT}`],
  ["a range of rows", `1-3 of 137 ${NEXT}`],
  ["a count of more records than are drawn", `137 records ${NEXT}`],
  ["a Chinese count of more rows than are drawn", `共 137 条 ${NEXT}`],
  ["the words 下一页", "<button>下一页</button>"],
  [
    "下一页 beside 上一页 in a form",
    "<form method=post><button disabled>上一页</button><button>下一页</button></form>",
  ],
  ["the label Next page", "<button aria-label='Next page'>›</button>"],
  ["the words Load more", "<button>Load more</button>"],
  ["the words 加载更多", "<button>加载更多</button>"],
  ["a postback of Page$Next", `<a href="javascript:__doPostBack('grid','Page$Next')">Next</a>`],
  ["a link to ?page=2", "<a href=?page=2>Next</a>"],
  ["a link with rel=next", "<a href=/2 rel=next>›</a>"],
  ["a handler named for pages", "<button onclick=goPage(2)>Next</button>"],
  ["a box marked as a pager", `<div class=el-pagination>${NEXT}</div>`],
]) {
  test(`${evidence} proves a pager`, async () => assert.equal((await stateWith(controls)).pagerProven, true));
}

for (const [lookalike, controls] of [
  ["a bare Next", NEXT],
  ["a bare arrow", "<button>&gt;</button>"],
  ["a bare total", `Total: 120 ${NEXT}`],
  ["a count of items", `5 items ${NEXT}`],
  ["a count of the rows that are drawn", `共 3 条 ${NEXT}`],
  ["a range that is all of the rows", `1-3 of 3 ${NEXT}`],
  ["a page that is the only one", `Page 1 of 1 ${NEXT}`],
  ["a lone 下一页 that posts a form", "<form method=post><input type=submit value=下一页></form>"],
  ["a wizard's step", `第 1 / 3 步 ${NEXT}`],
  ["a run of numbers that cannot be used", `<b class=active>1</b> <b>2</b> <b>3</b> ${NEXT}`],
  ["an id from the page's layout", "<button id=ctl00_PageContent_btnNext>Next</button>"],
  ["a link to a named page", "<a href=?page=payment>Next</a>"],
]) {
  test(`${lookalike} proves no pager`, async () => {
    const { hasPager, pagerProven } = await stateWith(controls);
    assert.deepEqual([hasPager, pagerProven], [true, false]);
  });
}

test("a checkout's Next inside its table proves no pager", async () => {
  const { next, pagerProven } = await pageBeside(import.meta.url, "checkout.html")(stateOf, "table");
  assert.deepEqual([next.name, pagerProven], ["Next", false]);
});

test("a pager between two tables is the upper one's", async () => {
  const upper = await pageBeside(import.meta.url, "two-tables.html")(stateOf, "#upper");
  const lower = await tab.evaluate(stateOf, "#lower");
  assert.deepEqual([upper.hasPager, lower.hasPager], [true, false]);
});

test("a count around a frame proves a pager only against the rows that the frame draws", async () => {
  const inFramed = pageBeside(import.meta.url, "framed.html");
  const proven = await inFramed(() =>
    [10, 25].map((drawn) => engine.pagerAround(ref("iframe"), drawn, { adapters: false }).pagerProven),
  );
  assert.deepEqual(proven, [true, false]);
});

for (const [words, next, expected] of [
  ["Seite 2 von 7", "Weiter", { page: 2, pageCount: 7 }],
  ["Page 2 sur 7", "Suivant", { page: 2, pageCount: 7 }],
  ["Mostrando 4 a 6 de 1.370 registros", "Siguiente", { range: [4, 6], statedTotal: 1370 }],
  ["Страница 2 из 7", "Далее", { page: 2, pageCount: 7 }],
  ["全137件", "次へ", { statedTotal: 137 }],
  ["137 件中 4 - 6 件を表示", "次へ", { range: [4, 6], statedTotal: 137 }],
  ["2 / 7 페이지", "다음", { page: 2, pageCount: 7 }],
  ["4..6 out of 230", "next >>", { range: [4, 6], statedTotal: 230 }],
  ["Page ٢ of ٧", "Show 5 more invoices", { page: 2, pageCount: 7 }],
  ["1 to 3 of more", "Next", { range: [1, 3], statedTotal: null }],
]) {
  test(`"${words} ${next}" is understood`, async () => {
    const state = await stateWith(`<p>${words} <button>${next}</button></p>`);
    const got = Object.fromEntries(Object.keys(expected).map((key) => [key, state[key]]));
    assert.deepEqual([state.next?.name, got], [next, expected]);
  });
}

test("a link to the next page's address leads on, whatever it says", async () => {
  assert.equal((await stateWith("<a href=?sort=name>Panga</a> <a href=?page=2>Mbele</a>")).next.name, "Mbele");
});

for (const [thing, controls, signs] of [
  ["a button beside a count of pages", "<p>Ukurasa 1 / 7 <button>Mbele</button></p>", ["pager"]],
  ["a link with a cursor", "<a href=?after=x7>Mbele</a>", ["pager"]],
  ["a drop-down of numbers", "<select><option>1<option>2<option>3</select>", ["pager"]],
  ["a link to all the rows", "<a href=/all>View all 48 invoices</a>", ["pager"]],
  ["a notice that the list is cut", "<p>查询结果过多，仅显示前3条</p>", ["rows"]],
  ["a row of years", "<a href=?y=2025>2025</a> <b>2026</b>", []],
  ["a row of months", "<a href=?month=1>1</a> <b>2</b> <a href=?month=3>3</a>", []],
  ["an ordinary button", "<button>Reconcile</button> <a href=/help>Help</a>", []],
  ["a date", "<p>As of 1/7/2026 <button>Reconcile</button></p>", []],
]) {
  test(`${thing} under a table is ${signs.length ? "a" : "no"} sign of more pages`, async () => {
    assert.deepEqual(
      (await stateWith(controls)).signs.map((sign) => sign.name),
      signs,
    );
  });
}

test("the size of a page is none of the pager's numbers", async () => {
  assert.equal((await stateWith("<p><button>20</button> <b>1</b> <a href=#>2</a></p>")).lastNumber, 2);
});

test("nothing leads back from page 0, whatever its icon is called", async () => {
  const state = await stateWith("<p>Page 0 of 0 <button disabled>›</button> <button class=icon-left>&nbsp;</button>");
  assert.deepEqual([state.page, state.back], [0, null]);
});
