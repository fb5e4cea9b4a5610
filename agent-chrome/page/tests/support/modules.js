// Bundles the engine's modules for a test, with all that they export.

import { buildSync } from "esbuild";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const SOURCE = fileURLToPath(new URL("../../src/", import.meta.url));

/** A script that declares `engine`, which has the exports of every module under a folder of src/. */
export function bundleModules(folder) {
  const files = readdirSync(SOURCE + folder, { recursive: true });
  const modules = files.filter((file) => /(?<!\.d)\.ts$/.test(file));
  const contents = modules.map((file) => `export * from "./${file}";`).join("\n");
  const stdin = { contents, resolveDir: SOURCE + folder };
  return buildSync({ stdin, bundle: true, globalName: "engine", write: false }).outputFiles[0].text;
}

/** The modules of src/text, which need no browser. */
export function textModules() {
  return new Function(`${bundleModules("text")}; return engine`)();
}
