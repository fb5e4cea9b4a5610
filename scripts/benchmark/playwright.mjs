// Plain Playwright scripts for the work that agent-node does in one request.
// Each run has a new browser. It prints the milliseconds from after the first page has loaded, and the number of rows.
import { writeFileSync } from "node:fs";
import { chromium } from "../../target/bench/node_modules/playwright-core/index.mjs";

const [work, executablePath, url, file] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
/** @type {string[]} */
const rows = [];

async function readRows() {
  const shown = await page.$$eval("tr:has(td)", (all) =>
    all.map((row) => [...row.children].map((cell) => cell.textContent).join()),
  );
  rows.push(...shown);
}

async function paged() {
  await readRows();
  while (await page.locator("#next").count()) {
    await page.click("#next");
    await page.waitForLoadState();
    await readRows();
  }
}

async function fetched() {
  for (let number = 1; ; number++) {
    await page.waitForFunction((wanted) => document.querySelector("#shown")?.textContent === wanted, String(number));
    await readRows();
    if (await page.isDisabled("#next")) return;
    await page.click("#next");
  }
}

async function chore() {
  for (let item = 0; item < 200; item++) {
    await page.goto(url);
    for (const field of ["Name", "Street", "City", "Amount", "Note"]) {
      await page.getByLabel(field).fill(field === "Amount" ? `${item}.50` : `${field} ${item}`);
    }
    await page.getByText("Save").click();
    await page.getByText("The claim is saved").waitFor();
    rows.push(String(item));
  }
}

await page.goto(url);
const began = performance.now();
await { paged, fetched, chore }[work]?.();
writeFileSync(file, rows.join("\n"));
console.log(performance.now() - began, rows.length);
await browser.close();
