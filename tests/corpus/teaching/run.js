// Shows a chore on each page through the console, replays it, and replays it again on a changed page. scripts/teaching has the options.

import { readdir } from "node:fs/promises";
import { basename, join } from "node:path";
import { parseArgs } from "node:util";
import { withApplication } from "../applications.js";
import { columnsFor, flattened, rowsFor } from "../data.js";
import { startNode } from "../node.js";
import { servePages } from "../server.js";
import { CHORES } from "./chores.js";
import { workControl, wasWorked } from "./controls.js";
import { Person } from "./person.js";
import { startProxy } from "./proxy.js";

const CORPUS = join(import.meta.dirname, "..");
const { values: options, positionals: filters } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    jobs: { type: "string", default: "2" },
    flows: { type: "boolean" },
    program: { type: "string", default: join(CORPUS, "../../target/debug/agent-node") },
  },
});
const counts = { replayed: { same: 0, loud: 0, wrong: 0 }, changed: { same: 0, loud: 0, wrong: 0 }, unshown: 0 };
const isWanted = (name) => !filters.length || filters.some((filter) => name.includes(filter));
const seedOf = (name) =>
  [...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 2 ** 31, Number(options.seed));

/** The words of a flow's targets, of which the mutator changes one. What submits is never guessed, so it is left alone. */
function wordingsOf(steps) {
  const own = steps.filter((step) => !step.submits).map((step) => step.label ?? step.name ?? step.text);
  return [...own, ...steps.flatMap((step) => wordingsOf(step.steps ?? []))].filter(Boolean);
}

/** A login's gate is answered as a person would. */
async function replay(node, proxy, chore, flow) {
  let reply = await node.ask("run", { flow: { ...flow, onStuck: "fail" } });
  while (reply.success && reply.result.status !== "completed") {
    const { runId, gate, status } = reply.result;
    if (status === "waiting") await Person.at(node, proxy, gate.confirmId, chore.logIn);
    reply = await node.ask("run.status", { runId, waitMs: 30_000 });
  }
  return reply;
}

async function judge(node, proxy, chore, flow, sent) {
  proxy.received.length = 0;
  const reply = await replay(node, proxy, chore, flow);
  const now = proxy.received.join(" | ");
  const isStart = sent.startsWith(now);
  if (!reply.success)
    return isStart ? ["loud", `${reply.errorCode}: ${reply.errorMessage}`] : ["wrong", `failed, having sent ${now}`];
  const fault = (now === sent ? "" : `sent ${now}, not ${sent}`) || chore.check?.(reply.result);
  return fault
    ? ["wrong", fault]
    : ["same", reply.result.warnings?.some((text) => text.includes("hints")) ? "healed" : ""];
}

/** A chore is `{name, path, show}`, and may have `wasShown`, `check` and `logIn`. */
async function measure(node, origin, chore) {
  const proxy = await startProxy(origin, chore.ignores);
  try {
    const shown = await Person.teach(node, proxy, chore).catch((error) => ({ error }));
    const sent = proxy.received.join(" | ");
    if (shown.error?.isOwn || (!shown.error && chore.wasShown?.(proxy.received) === false)) {
      counts.unshown++;
      return console.log(`unshown       ${chore.name.padEnd(44)} ${shown.error?.message ?? sent}`);
    }
    proxy.hasEyes = Boolean(chore.logIn);
    const [replayed, why] = shown.error
      ? ["loud", shown.error.message]
      : await judge(node, proxy, chore, shown.flow, sent);
    counts.replayed[replayed]++;
    let [changed, how] = ["-", ""];
    if (replayed === "same") {
      proxy.mutation = {
        seed: seedOf(chore.name),
        wordings: wordingsOf(shown.flow.steps),
        isOwnMarkup: chore.isApplication,
      };
      [changed, how] = await judge(node, proxy, chore, shown.flow, sent);
      counts.changed[changed]++;
    }
    console.log(`${replayed.padEnd(6)} ${changed.padEnd(6)} ${chore.name.padEnd(44)} ${why} ${how}`.slice(0, 420));
    if (options.flows && shown.flow) console.log(JSON.stringify([shown.flow.login, ...shown.flow.steps]));
  } finally {
    proxy.stop();
  }
}

async function* librariesIn(folder) {
  for (const file of await readdir(join(CORPUS, folder)))
    yield [basename(file, ".js"), await import(`../${folder}/${file}`)];
}

async function corpusChores() {
  const chores = [];
  for await (const [library, { controls }] of librariesIn("forms")) {
    for (const control of Object.keys(controls)) {
      const name = `forms/${library}/${control}`;
      const wasShown = (received) => wasWorked(control, received);
      chores.push({ name, path: `/${name}/`, show: (person) => workControl(person, control), wasShown });
    }
  }
  for await (const [library, { variants }] of librariesIn("grids")) {
    const [variant] = Object.keys(variants);
    const rows = flattened(rowsFor(variant));
    const show = (person) => person.point("table", String(rows[1][columnsFor(variant)[0].key]));
    const check = ({ outputs: { table } }) =>
      table.complete && table.rowCount === rows.length ? "" : `${table.rowCount} rows`;
    chores.push({ name: `grids/${library}/${variant}`, path: `/${library}/${variant}/`, show, check, ignores: /./ });
  }
  return chores.filter(({ name }) => isWanted(name));
}

const node = await startNode(options.program, { AGENT_NODE_BROWSER__SPARE: "false" });
try {
  const pages = await servePages(false);
  const chores = await corpusChores();
  const work = async () => {
    while (chores.length) await measure(node, pages.origin, chores.shift());
  };
  await Promise.all(Array.from({ length: Number(options.jobs) }, work));
  pages.stop();
  for (const [application, own] of Object.entries(CHORES)) {
    const named = own.map((chore) => ({
      ...chore,
      name: `application ${application}/${chore.name}`,
      isApplication: true,
    }));
    const wanted = named.filter(({ name }) => isWanted(name));
    if (!wanted.length) continue;
    await withApplication(application, async (origin) => {
      for (const chore of wanted) await measure(node, origin, chore);
    });
  }
} finally {
  await node.stop();
}
console.log(JSON.stringify(counts));
process.exitCode = counts.replayed.wrong || counts.changed.wrong || !counts.replayed.same ? 1 : 0;
