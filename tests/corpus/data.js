// The rows that every grid shows. A variant's name picks their shape: "wide" has 30 columns, "tree" has children,
// and "empty" has no rows.

export const ROW_COUNT = 137;
export const PAGE_SIZE = 20;
const CITIES = ["北京", "Köln", "São Paulo", "成都", "Leeds"];
const TITLES = { no: "发票号码", name: "Supplier", city: "城市", day: "Date", amount: "金额" };

/** `[{key, title}]` */
export function columnsFor(variant) {
  const columns = Object.entries(TITLES).map(([key, title]) => ({ key, title }));
  while (variant.includes("wide") && columns.length < 30) {
    columns.push({ key: `extra${columns.length}`, title: `Field ${columns.length}` });
  }
  return columns;
}

function record(at, variant) {
  const row = {
    id: at + 1,
    no: String(264400 + at * 7).padStart(8, "0"),
    name: at === 59 ? "Total" : `公司 ${at % 41} & Co`,
    city: CITIES[Math.floor(at / 30) % CITIES.length],
    day: `2026-0${1 + (at % 9)}-${10 + (at % 17)}`,
    amount: `${at * 37 - 100}.50`,
  };
  for (const { key } of columnsFor(variant)) row[key] ??= `${at}/${key.slice(5)}`;
  return row;
}

/** The rows as the server pages them. */
export function rowsFor(variant) {
  if (variant.includes("empty")) return [];
  if (!variant.includes("tree")) return Array.from({ length: ROW_COUNT }, (_, at) => record(at, variant));
  return Array.from({ length: 25 }, (_, at) => {
    const row = record(at, variant);
    if (at % 6 === 1) row.children = [record(100 + at, variant), record(200 + at, variant)];
    if (at === 7) row.children[0].children = [record(300, variant)];
    return row;
  });
}

/** The rows as a person reads them, with each child under its parent. */
export function flattened(rows) {
  return rows.flatMap((row) => [row, ...flattened(row.children ?? [])]);
}
