// Serves the pages under grids/ on loopback, with their libraries and their rows.

import { build } from "esbuild";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { rowsFor } from "./data.js";

const HERE = import.meta.dirname;
const TYPES = { ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
/** As on a real network, a grid shows its old rows or its spinner for a moment. */
const LATENCY_MS = 40;

async function pageOf(library, variant) {
  const { files } = await import(`./grids/${library}.js`);
  const tags = files.map((file) =>
    file.endsWith(".css") ? `<link rel=stylesheet href=/lib/${file}>` : `<script src=/lib/${file}></script>`,
  );
  return `<!doctype html><title>${library}</title><body><h2>Invoices</h2><div style="width: 900px"><div id=app></div></div>
    ${tags.join("")}<script type=module>(await import("./bundle.js")).variants["${variant}"](app)</script>`;
}

async function bundleOf(library) {
  const { outputFiles } = await build({
    entryPoints: [join(HERE, "grids", `${library}.js`)],
    bundle: true,
    write: false,
    format: "esm",
    define: { "process.env.NODE_ENV": '"production"' },
    logLevel: "silent",
  });
  return outputFiles[0].text;
}

/** With `seals`, nothing but the page can read the answer, so that a reader has only what is drawn. */
async function rowsAnswer(variant, query, seals) {
  await pause(LATENCY_MS);
  const all = rowsFor(variant);
  const limit = Number(query.get("limit"));
  const offset = Number(query.get("offset") ?? (query.get("page") - 1) * limit);
  const answer = JSON.stringify({ total: all.length, rows: all.slice(offset, offset + limit) });
  return seals ? JSON.stringify({ sealed: encodeURIComponent(answer) }) : answer;
}

/** The type and body for a URL. */
async function answerTo({ pathname, searchParams }, seals) {
  const [, library, variant, file] = pathname.split("/");
  if (library === "lib")
    return [TYPES[extname(pathname)], await readFile(join(HERE, "node_modules", pathname.slice(5)))];
  if (file === "rows") return ["application/json", await rowsAnswer(variant, searchParams, seals)];
  if (file === "bundle.js") return ["text/javascript", await bundleOf(library)];
  return ["text/html", await pageOf(library, variant)];
}

export async function serveGrids(seals) {
  const server = createServer(async (request, response) => {
    try {
      const [type = "application/octet-stream", body] = await answerTo(new URL(request.url, "http://127.0.0.1"), seals);
      response.writeHead(200, { "content-type": `${type}; charset=utf-8` }).end(body);
    } catch (error) {
      response.writeHead(404).end(String(error));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { origin: `http://127.0.0.1:${server.address().port}`, stop: () => server.close() };
}
