// Serves the pages under grids/ and forms/ on loopback, with their libraries and their data.

import { build } from "esbuild";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as pause } from "node:timers/promises";
import { rowsFor } from "./data.js";
import { CITIES } from "./tasks.js";

const HERE = import.meta.dirname;
const TYPES = { ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };
/** As on a real network, a grid shows its old rows or its spinner for a moment. */
const LATENCY_MS = 40;

const bundles = new Map();

/** `kind` is "grids" or "forms". */
async function pageOf(kind, library, variant) {
  const { files } = await import(`./${kind}/${library}.js`);
  const tags = files.map((file) =>
    file.endsWith(".css") ? `<link rel=stylesheet href=/lib/${file}>` : `<script src=/lib/${file}></script>`,
  );
  const draw = `(await import("./bundle.js")).${kind === "grids" ? "variants" : "controls"}["${variant}"](app)`;
  return `<!doctype html><title>${library}</title><body><h2>Invoices</h2><div style="width: 900px"><div id=app></div></div>
    ${tags.join("")}<script type=module>${draw}</script>`;
}

async function bundleOf(kind, library) {
  const source = join(HERE, kind, `${library}.js`);
  if (!bundles.has(source)) bundles.set(source, await bundle(source));
  return bundles.get(source);
}

async function bundle(source) {
  const { outputFiles } = await build({
    entryPoints: [source],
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

async function citiesAnswer(query) {
  await pause(LATENCY_MS);
  return JSON.stringify(CITIES.filter((city) => city.label.includes(query.get("words"))));
}

/** The type and body for a URL. */
async function answerTo({ pathname, searchParams }, seals) {
  const [, ...parts] = pathname.split("/");
  if (parts[0] === "lib")
    return [TYPES[extname(pathname)], await readFile(join(HERE, "node_modules", pathname.slice(5)))];
  const [kind, library, variant, file] = parts[0] === "forms" ? parts : ["grids", ...parts];
  if (file === "rows") return ["application/json", await rowsAnswer(variant, searchParams, seals)];
  if (file === "cities") return ["application/json", await citiesAnswer(searchParams)];
  if (file === "bundle.js") return ["text/javascript", await bundleOf(kind, library)];
  return ["text/html", await pageOf(kind, library, variant)];
}

/** `received` has what each form has sent, by its path. */
export async function servePages(seals) {
  const received = new Map();
  const server = createServer(async (request, response) => {
    try {
      if (request.method === "POST") {
        received.set(request.url, [...(received.get(request.url) ?? []), await text(request)]);
        response.end();
        return;
      }
      const [type = "application/octet-stream", body] = await answerTo(new URL(request.url, "http://127.0.0.1"), seals);
      response.writeHead(200, { "content-type": `${type}; charset=utf-8` }).end(body);
    } catch (error) {
      response.writeHead(404).end(String(error));
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { origin: `http://127.0.0.1:${server.address().port}`, received, stop: () => server.close() };
}
