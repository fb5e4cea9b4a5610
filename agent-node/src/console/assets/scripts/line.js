// The connection to the node. One that has gone quiet is dropped, and made again.

import { route } from "./dom.js";

/** The node says something every 2 s. */
const MOST_SILENCE_MS = 7000;
const RETRY_MS = 1000;

/** @type {WebSocket | null} */
let socket = null;

/** @param {object} message */
export function send(message) {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/** @param {{opened: () => void, heard: (data: Blob | string) => void, lost: () => Promise<boolean>}} on `lost` says whether to try again. */
export function connect(on) {
  const own = (socket = new WebSocket(route("live").replace(/^http/, "ws")));
  const drop = async () => {
    clearTimeout(silence);
    own.onopen = own.onmessage = own.onclose = null;
    own.close();
    if (await on.lost()) setTimeout(() => connect(on), RETRY_MS);
  };
  let silence = setTimeout(drop, MOST_SILENCE_MS);
  own.onopen = on.opened;
  own.onclose = drop;
  own.onmessage = ({ data }) => {
    clearTimeout(silence);
    silence = setTimeout(drop, MOST_SILENCE_MS);
    on.heard(data);
  };
}
