// Starts the built program, and calls it over HTTP.

import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** The first match of `pattern` in what a child prints. */
export async function printed(child, pattern) {
  for await (const line of createInterface(child.stdout)) {
    const match = pattern.exec(line);
    if (!match) continue;
    child.stdout.resume();
    return match[0];
  }
  throw new Error(`${child.spawnargs.join(" ")} ended before it was ready`);
}

export async function startNode(program, settings) {
  const folder = await mkdtemp(join(tmpdir(), "corpus-"));
  const token = randomUUID();
  const flags = ["--allow", "127.0.0.1", "--http-listen", "127.0.0.1:0", "--mqtt-listen", "127.0.0.1:0"];
  const child = spawn(program, ["serve", "--data-dir", folder, ...flags], {
    env: { ...process.env, ...settings, AGENT_NODE_HTTP__TOKEN: token, AGENT_NODE_LIMITS__RATE_LIMITS: "false" },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const origin = await printed(child, /http:\/\/127\.0\.0\.1:\d+/);

  async function ask(op, parameters) {
    const response = await fetch(`${origin}/api/studio/a2a/request`, {
      method: "POST",
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify({ op, timeoutMs: 60_000, ...parameters }),
    });
    return (await response.json()).data;
  }

  async function stop() {
    child.kill();
    await once(child, "exit");
    await rm(folder, { recursive: true });
  }

  return { ask, stop, origin, token };
}
