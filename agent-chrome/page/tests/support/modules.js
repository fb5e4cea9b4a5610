// Bundles the engine's modules for a test, with all that they export.

import { buildSync } from "esbuild";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const SOURCE = fileURLToPath(new URL("../../src/", import.meta.url));

/** A script that declares `engine`, which has the exports of these files, or of all, under a folder of src/. */
export function bundleModules(folder, files = readdirSync(SOURCE + folder, { recursive: true })) {
  const modules = files.filter((file) => /(?<!\.d)\.ts$/.test(file));
  const contents = modules.map((file) => `export * from "./${file}";`).join("\n");
  const stdin = { contents, resolveDir: SOURCE + folder };
  return buildSync({ stdin, bundle: true, globalName: "engine", write: false }).outputFiles[0].text;
}

/** The exports of modules that need no browser. */
export function modulesIn(folder, files) {
  return new Function(`${bundleModules(folder, files)}; return engine`)();
}
