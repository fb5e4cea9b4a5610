// Bundles src/ into dist/. With --check it writes nothing, and fails if a file there is stale.

import { build } from "esbuild";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { findCircle, importsIn } from "./imports.js";

const folder = fileURLToPath(new URL("..", import.meta.url));
const onlyChecks = process.argv.includes("--check");

function fail(message) {
  console.error(message);
  process.exit(1);
}

const circle = findCircle(importsIn(`${folder}src`));
if (circle) fail(`These modules import each other in a circle: ${circle.join(" → ")}`);

const options = {
  absWorkingDir: folder,
  write: !onlyChecks,
  bundle: true,
  format: "esm",
  charset: "utf8",
  // Names are kept, so that the stack of an error can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 160,
};

const reporter = await build({
  ...options,
  entryPoints: ["src/reporter.ts"],
  outfile: "dist/reporter.js",
  format: "iife",
});
const engine = await build({
  ...options,
  entryPoints: ["src/main.ts"],
  outfile: "dist/engine.js",
  // The driver may evaluate the bundle twice in one window, and the engine's state must outlive that.
  banner: {
    js: '/* Built from ../src by `npm run build`. */\nglobalThis.agentNode?agentNode.begin():(()=>{"use strict";',
  },
  footer: { js: "})()" },
});

for (const { path, text } of onlyChecks ? [...reporter.outputFiles, ...engine.outputFiles] : []) {
  if (text !== readFileSync(path, "utf8"))
    fail(`${path} is stale: run \`npm run build\` in agent-chrome/page, and commit it`);
}
