// Reads every grid and application with no hints, works every control by its label, and prints how each came out. scripts/corpus has the options.

import { readdir, readFile, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { withApplication } from "./applications.js";
import { columnsFor, flattened, rowsFor } from "./data.js";
import { judge, judgeForm } from "./judge.js";
import { startNode } from "./node.js";
import { servePages } from "./server.js";
import { taskOf } from "./tasks.js";

const HERE = import.meta.dirname;
const TARGET = join(HERE, "../../target");
const { values: options, positionals: filters } = parseArgs({
  allowPositionals: true,
  options: {
    "no-adapters": { type: "boolean" },
    sealed: { type: "boolean" },
    pictures: { type: "string" },
    program: { type: "string", default: join(TARGET, "debug/agent-node") },
  },
});
const counts = { right: 0, loud: 0, silent: 0 };

function isWanted(name) {
  return !filters.length || filters.some((filter) => name.includes(filter));
}

async function namesIn(folder, ending) {
  const files = await readdir(join(HERE, folder));
  return files.filter((file) => file.endsWith(ending)).map((file) => basename(file, ending));
}

/** A case is `{name, url, steps, op, headers, rows}`: the steps lead from the URL to the table. */
async function read(node, { name, url, steps = [], op = "extract.table", ...truth }) {
  const { sessionId } = (await node.ask("open", { url })).result;
  for (const step of steps) {
    const reply = await node.ask(step.op, { sessionId, ...step });
    if (!reply.success) throw new Error(`${name}: ${reply.errorMessage}`);
  }
  const began = Date.now();
  await report(node, sessionId, name, began, judge(await node.ask(op, { sessionId, next: "auto" }), truth));
}

/** Prints how a case came out, and ends its session. */
async function report(node, sessionId, name, began, { outcome, why }) {
  counts[outcome]++;
  console.log(`${outcome.padEnd(6)} ${name.padEnd(42)} ${String(Date.now() - began).padStart(6)} ms  ${why}`);
  if (options.pictures) {
    const { artifact } = (await node.ask("screenshot", { sessionId })).result;
    await writeFile(join(options.pictures, `${name.replaceAll("/", "-")}.png`), await readFile(artifact.path));
  }
  await node.ask("close", { sessionId });
}

function gridCase(origin, library, variant) {
  const columns = columnsFor(variant);
  const name = `${library}/${variant}`;
  return {
    name,
    url: `${origin}/${name}/`,
    op: variant.includes("cards") ? "extract.list" : "extract.table",
    headers: columns.map((column) => column.title),
    rows: flattened(rowsFor(variant)).map((row) => columns.map((column) => row[column.key])),
  };
}

async function readGrids(node) {
  const { origin, stop } = await servePages(options.sealed);
  for (const library of await namesIn("grids", ".js")) {
    const { variants } = await import(`./grids/${library}.js`);
    const cases = Object.keys(variants).map((variant) => gridCase(origin, library, variant));
    for (const one of cases.filter(({ name }) => isWanted(name))) await read(node, one);
  }
  stop();
}

async function workControl(node, pages, name, { steps, sent }) {
  const { sessionId } = (await node.ask("open", { url: `${pages.origin}/${name}/` })).result;
  await node.ask("wait", { sessionId, text: "提交" });
  const began = Date.now();
  let reply;
  for (const step of [...steps, { op: "click", role: "button", name: "提交" }]) {
    reply = await node.ask(step.op, { sessionId, ...step });
    if (!reply.success) break;
  }
  await report(node, sessionId, name, began, judgeForm(reply, pages.received.get(`/${name}/sent`) ?? [], sent));
}

async function workForms(node) {
  const pages = await servePages(false);
  for (const library of await namesIn("forms", ".js")) {
    const { controls } = await import(`./forms/${library}.js`);
    for (const control of Object.keys(controls)) {
      const name = `forms/${library}/${control}`;
      if (isWanted(name)) await workControl(node, pages, name, taskOf(control));
    }
  }
  pages.stop();
}

async function readApplication(node, application) {
  await withApplication(application, async (origin, cases) => {
    for (const one of cases)
      await read(node, { ...one, name: `application ${application}/${one.name}`, url: origin + one.path });
  });
}

const node = await startNode(options.program, options["no-adapters"] ? { AGENT_NODE_BROWSER__ADAPTERS: "false" } : {});
try {
  await readGrids(node);
  await workForms(node);
  for (const application of await namesIn("applications", "_site.py")) {
    if (isWanted(`application ${application}`)) await readApplication(node, application);
  }
} finally {
  await node.stop();
}
console.log(`${counts.right} right, ${counts.loud} loud, ${counts.silent} silent`);
process.exitCode = counts.loud || counts.silent || !counts.right ? 1 : 0;
