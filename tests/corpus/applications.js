// Starts one of the applications under applications/.

import { spawn } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { printed } from "./node.js";

const HERE = import.meta.dirname;

/** It fills its database, writes its cases from that to cases.json, and prints where it listens. */
export async function withApplication(application, work) {
  const folder = await mkdtemp(join(tmpdir(), "corpus-"));
  const script = join(HERE, "applications", `${application}_site.py`);
  const child = spawn(join(HERE, "../../target/corpus-python/bin/python"), [script], {
    cwd: folder,
    stdio: ["ignore", "pipe", "ignore"],
  });
  try {
    const origin = await printed(child, /http:\/\/127\.0\.0\.1:\d+/);
    await work(origin, JSON.parse(await readFile(join(folder, "cases.json"), "utf8")));
  } finally {
    child.kill();
    await rm(folder, { recursive: true });
  }
}
