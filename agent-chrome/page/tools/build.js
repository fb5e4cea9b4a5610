// Bundles src/ into dist/engine.js. With --check it writes nothing, and fails if that file is stale.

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

const { outputFiles } = await build({
  absWorkingDir: folder,
  entryPoints: ["src/main.ts"],
  outfile: "dist/engine.js",
  write: !onlyChecks,
  bundle: true,
  format: "esm",
  charset: "utf8",
  // Names are kept, so that the stack of an error can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 160,
  // The driver may evaluate the bundle twice in one window, and the engine's state must outlive that.
  banner: {
    js: '/* Built from ../src by `npm run build`. */\nglobalThis.agentNode?agentNode.begin():(()=>{"use strict";',
  },
  footer: { js: "})()" },
});

if (onlyChecks && outputFiles[0].text !== readFileSync(outputFiles[0].path, "utf8")) {
  fail("dist/engine.js is stale: run `npm run build` in agent-chrome/page, and commit it");
}
