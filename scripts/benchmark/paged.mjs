// A plain Playwright script that writes a paged table to CSV, and prints the milliseconds and rows of each of its runs.
import { writeFileSync } from "node:fs";
import { chromium } from "../../target/bench/node_modules/playwright-core/index.mjs";

const [executablePath, url, file, runs] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
for (let run = 0; run < Number(runs); run++) {
  await page.goto(url);
  const began = performance.now();
  /** @type {string[]} */
  const rows = [];
  for (;;) {
    rows.push(
      ...(await page.$$eval("tr:has(td)", (all) =>
        all.map((row) => [...row.children].map((cell) => cell.textContent).join()),
      )),
    );
    if (!(await page.locator("#next").count())) break;
    await page.click("#next");
    await page.waitForLoadState();
  }
  writeFileSync(file, rows.join("\n"));
  console.log(performance.now() - began, rows.length);
}
await browser.close();
