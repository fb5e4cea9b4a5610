// One Chromium for all tests, and a server on loopback for their pages.

import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { bundleModules } from "./modules.js";

const TESTS = new URL("..", import.meta.url);
const BROWSERS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "microsoft-edge"];

function findBrowser() {
  const folders = process.env.PATH.split(delimiter);
  const path = BROWSERS.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!path) throw new Error("Chromium is missing: run `scripts/setup test`");
  return path;
}

function servePage(request, response) {
  const { pathname } = new URL(request.url, "http://127.0.0.1");
  const file = new URL(`.${pathname}`, TESTS);
  if (!pathname.endsWith(".html") || !existsSync(file)) return response.writeHead(404).end();
  return response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(readFileSync(file));
}

const browser = await chromium.launch({ executablePath: findBrowser() });
const server = createServer(servePage).listen(0, "127.0.0.1");
await once(server, "listening");

export const origin = `http://127.0.0.1:${server.address().port}`;

/** A tab with nothing of the engine in it. */
export function newTab() {
  return browser.newPage({ viewport: { width: 1000, height: 700 } });
}

/** The tab that the tests share. Each page that it loads has `engine`, and the functions of in-page.js. */
export const tab = await newTab();
await tab.addInitScript(`${bundleModules(".")}; globalThis.engine = engine`);
await tab.addInitScript(readFileSync(new URL("in-page.js", import.meta.url), "utf8"));

/** Where the server has a file of this folder. */
export function addressOf(fileUrl) {
  return `${origin}/${fileUrl.href.slice(TESTS.href.length)}`;
}

export async function closeBrowser() {
  await browser.close();
  server.close();
}
