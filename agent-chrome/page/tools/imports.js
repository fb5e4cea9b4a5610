// Reads which modules import which, and finds circles among them.

import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import typescript from "typescript";

/** For each module in a folder, those that it imports. Imports of types count too. */
export function importsIn(folder) {
  const graph = new Map();
  for (const file of readdirSync(folder, { recursive: true })) {
    if (!file.endsWith(".ts")) continue;
    const { importedFiles } = typescript.preProcessFile(readFileSync(join(folder, file), "utf8"));
    const imported = importedFiles.map(({ fileName }) => join(dirname(file), fileName));
    graph.set(file, imported);
  }
  return graph;
}

/** The modules of a circle, with the first again at the end; null if there is none. */
export function findCircle(graph) {
  const cleared = new Set();

  function search(modules, path) {
    for (const module of modules) {
      if (path.includes(module)) return [...path.slice(path.indexOf(module)), module];
      if (cleared.has(module)) continue;
      const circle = search(graph.get(module) ?? [], [...path, module]);
      if (circle) return circle;
      cleared.add(module);
    }
    return null;
  }

  return search(graph.keys(), []);
}
