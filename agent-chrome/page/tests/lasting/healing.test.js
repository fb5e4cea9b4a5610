import assert from "node:assert/strict";
import test from "node:test";
import { pageBeside } from "../support/page.js";
import { forManyCases } from "../support/random.js";

const inPage = pageBeside(import.meta.url, "healing.html");

/** Notes the hints of the element marked `it` in one page, and says what they find in another: "it", "another" or null. */
function heal(pages) {
  return pages.map(([before, after]) => {
    document.body.innerHTML = before;
    const hints = engine.hintsFor($("[data-it]"), false);
    document.body.innerHTML = after;
    const found = engine.findByHints({}, hints, null);
    return found && (engine.elementOf(found.id).matches("[data-it]") ? "it" : "another");
  });
}

const field = (label, attributes) => `<p><label>${label} <input ${attributes}></label></p>`;
const between = (middle) => `<a href=/a>Home</a>${middle}<a href=/b>Help</a>`;
const button = (words, attributes = "") => between(`<button ${attributes}>${words}</button>`);
const END = field("End date", "name=to id=to");

for (const [sentence, before, after, expected] of [
  [
    "a field with a new label is known by its name and its id",
    field("Start date", "name=from id=from data-it") + END,
    END + field("Period", "name=from id=from data-it"),
    "it",
  ],
  [
    "a word that is added, in the same place, is enough",
    button("Search", "data-it"),
    button("Search now", "data-it"),
    "it",
  ],
  ["its place alone is not enough", button("Search", "data-it"), button("Archive"), null],
  ["a word that is swapped may be another button", button("Export CSV", "data-it"), button("Export PDF"), null],
  ["a field that has gone is not replaced by its neighbour", field("Date", "name=from data-it") + END, END, null],
  [
    "hints that disagree find nothing",
    field("Start", "name=from id=first data-it") + END,
    field("A", "name=from") + field("B", "id=first"),
    null,
  ],
  [
    "a button that now commits is another",
    button("Check", "id=go name=go data-it"),
    button("Delete", "id=go name=go"),
    null,
  ],
  [
    "the opposite of a button is another",
    button("同意", "id=go name=go data-it"),
    button("不同意", "id=go name=go"),
    null,
  ],
  [
    "the end of a period is not its start",
    field("开票日期起", "id=day name=day data-it"),
    field("开票日期止", "id=day name=day"),
    null,
  ],
  [
    "another year is another link",
    button("Report 2025", "id=go name=go data-it"),
    button("Report 2026", "id=go name=go"),
    null,
  ],
  [
    "a field with a name of its own is another",
    between(field("Sum", "name=net data-it")),
    between(field("Sum with tax", "name=gross")),
    null,
  ],
]) {
  test(sentence, async () => assert.deepEqual(await inPage(heal, [[before, after]]), [expected]));
}

test("however a form of look-alikes is changed, hints never find another field", async () => {
  const LABELS = ["Amount", "Amount paid", "Net amount", "Date", "Due date", "Name", "Bank name", "金额", "含税金额"];
  const draw = (fields) =>
    fields
      .map(({ label, name, id, style, isIt }) =>
        field(label, `${name && `name=${name}`} ${id && `id=${id}`} class=${style} ${isIt ? "data-it" : ""}`),
      )
      .join("");
  const pages = [];
  forManyCases(19, ({ below }) => {
    const pick = (choices) => choices[below(choices.length)];
    const [at, hasNames, hasIds] = [below(LABELS.length), below(3), below(2)];
    const word = (place) => `${"abcdefghi"[place]}um`;
    const before = LABELS.map((label, place) => ({
      label,
      name: hasNames ? word(place) : "",
      id: hasIds ? word(place) : "",
      style: pick(["a", "b", word(place)]),
      isIt: place === at,
    }));
    const after = structuredClone(before);
    after[at].label = pick([`Your ${LABELS[at]}`, `${LABELS[at]} (required)`, "Other"]);
    for (const one of after) {
      if (!below(3)) one.id = pick(["", `x${below(999)}`]);
      if (!below(3)) one.style = pick(["a", "b", word(below(9))]);
    }
    if (!below(4)) after.splice(at, 1);
    if (below(2)) after.push(...after.splice(below(after.length), 1));
    pages.push([draw(before), draw(after)]);
  });
  const found = await inPage(heal, pages);
  assert.equal(pages[found.indexOf("another")], undefined);
  assert.ok(found.filter(Boolean).length > 150, `${found.filter(Boolean).length} have healed`);
});
