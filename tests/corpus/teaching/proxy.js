// Stands before a site. It notes what the site receives, and adds the person's eyes and the mutator to its pages.

import { EventEmitter, once } from "node:events";
import { createServer, request as forward } from "node:http";
import { buffer } from "node:stream/consumers";
import { openEyes } from "./eyes.js";
import { mutate } from "./mutator.js";

const ASSETS = /\.(js|css|svg|png|ico|gif|woff2?|ttf)$|jsi18n|\/cities$/;
const LOOK_LIMIT_MS = 1500;

/** A form sends its fields in the order of the page, which the mutator changes. */
const inOneOrder = (fields) =>
  fields
    .split(/&| (?=name=")/)
    .map((field) => field.trim())
    .toSorted()
    .join("&");

/** A request as it is compared: less the tokens and boundaries that are others each time. */
function describe({ method, url }, body) {
  const fields = body.toString().replace(/-+WebKitFormBoundary\w+-*\s*|Content-Disposition: form-data; /g, "");
  const sent = fields.replace(/(csrf\w*"?[=\s]+)[\w.%-]+/g, "$1").replace(/\s+/g, " ");
  return method === "GET" ? url : `${url} ${inOneOrder(sent)}`;
}

/** Requests whose path matches `ignores` are not noted. */
export async function startProxy(origin, ignores = /login/) {
  const answers = new EventEmitter();
  const watchers = new Set();
  let looks = 0;
  const proxy = { received: [], hasEyes: true, mutation: null };

  function addedScripts() {
    const eyes = proxy.hasEyes ? `(${openEyes})();` : "";
    return `<script>${eyes}${proxy.mutation ? `(${mutate})(${JSON.stringify(proxy.mutation)})` : ""}</script>`;
  }

  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, origin);
    if (pathname === "/eyes") {
      watchers.add(response.writeHead(200, { "content-type": "text/event-stream" }));
      return response.on("close", () => watchers.delete(response)).flushHeaders();
    }
    if (pathname === "/seen")
      return answers.emit(searchParams.get("look"), JSON.parse(searchParams.get("answer")), response.end());
    const body = await buffer(request);
    if (!ASSETS.test(pathname) && !ignores.test(pathname) && (request.method !== "GET" || searchParams.size))
      proxy.received.push(describe(request, body));
    const headers = { ...request.headers, "accept-encoding": "identity" };
    const [answer] = await once(
      forward(origin + request.url, { method: request.method, headers }).end(body),
      "response",
    );
    let content = await buffer(answer);
    if (answer.headers["content-type"]?.includes("html"))
      content = Buffer.from(content.toString().replace(/<\/title>/i, (end) => end + addedScripts()));
    delete answer.headers["transfer-encoding"];
    response
      .writeHead(answer.statusCode, {
        ...answer.headers,
        "content-length": content.length,
        "cache-control": "no-store",
      })
      .end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  proxy.origin = `http://127.0.0.1:${server.address().port}`;
  proxy.stop = () => server.close().closeAllConnections();

  /** What one of the eyes' functions gives; null while no page answers. */
  proxy.look = async (name, ...values) => {
    const look = String(++looks);
    for (const watcher of watchers) watcher.write(`data: ${JSON.stringify({ look, name, values })}\n\n`);
    const signal = AbortSignal.timeout(watchers.size ? LOOK_LIMIT_MS : 50);
    const [answer] = await once(answers, look, { signal }).catch(() => [null]);
    return answer;
  };
  return proxy;
}
