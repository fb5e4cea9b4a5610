// A scripted person at the console. All that it does goes through the console's routes and the live view, as mouse and keys.

import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";

/** A person takes this long from one thing to the next. */
const PACE_MS = 350;
const PATIENCE_MS = 4000;

/** The script could not do the chore, which says nothing of the recorder. */
const ownFault = (message) => Object.assign(new Error(message), { isOwn: true });

export class Person {
  #proxy;
  #link;
  #socket;

  static #call(node, path, body) {
    const headers = { authorization: `Bearer ${node.token}`, "content-type": "application/json" };
    return fetch(node.origin + path, {
      headers,
      redirect: "manual",
      ...(body && { method: "POST", body: JSON.stringify(body) }),
    });
  }

  /** Does `work` at a gate, and answers that. */
  static async at(node, proxy, gateId, work) {
    const path = `/console/gates/${gateId}`;
    const location = (await Person.#call(node, path)).headers.get("location");
    const person = new Person(proxy, new URL(location, node.origin + path));
    await once(person.#socket, "message");
    try {
      await work(person);
    } finally {
      await person.#post("answer", { action: "confirmed" });
      person.#socket.close();
    }
  }

  /** Shows a chore, and returns the flow that the console offers to save. */
  static async teach(node, proxy, { name, path, show }) {
    const begun = await Person.#call(node, "/console/teach", { name, address: proxy.origin + path, timeZone: "UTC" });
    const { link, error } = await begun.json();
    if (!link) throw new Error(error);
    const gateId = decodeURIComponent(link.split("/").at(-1));
    await Person.at(node, proxy, gateId, show);
    const page = await (await Person.#call(node, `/console/teach/${gateId}`)).text();
    const written = /data-flow="([^"]*)"/.exec(page)?.[1];
    if (!written) throw new Error(/class="banner">([^<]*)/.exec(page)?.[1]);
    return { flow: JSON.parse(written.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))) };
  }

  constructor(proxy, link) {
    this.#proxy = proxy;
    this.#link = link;
    this.#socket = new WebSocket(this.#route("live").replace("http", "ws"));
    this.#socket.addEventListener("message", ({ data }) => typeof data === "string" || this.send({ type: "seen" }));
  }

  #route(name) {
    return `${this.#link.origin}${this.#link.pathname}/${name}${this.#link.search}`;
  }

  async #post(name, body) {
    const headers = { "content-type": "application/json" };
    return (await fetch(this.#route(name), { method: "POST", headers, body: JSON.stringify(body) })).json();
  }

  send(input) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(input));
  }

  /** Waits until the eyes see something. */
  async look(name, value, pick = (seen) => seen, patience = PATIENCE_MS) {
    for (const end = Date.now() + patience; ; await pause(100)) {
      const seen = await this.#proxy.look(name, value);
      const picked = seen && (await pick(seen));
      if (picked || Date.now() > end) return picked || null;
    }
  }

  /** Where the words are, having scrolled to them if they are out of sight. `at` picks among several. */
  async find(words, at = 0, patience = PATIENCE_MS) {
    const pick = (places) => places.filter((place) => place.isOnTop).at(at) ?? this.#scrollTo(places.at(-1));
    return this.look("words", words, pick, patience);
  }

  async #scrollTo(place) {
    if (!place || place.isOnTop || place.y < 700) return;
    this.send({ type: "wheel", x: 1250, y: 400, dx: 0, dy: 300 });
    await pause(PACE_MS);
  }

  /** Waits until the site has received something. */
  async waitForSite() {
    for (const end = Date.now() + PATIENCE_MS; !this.#proxy.received.length && Date.now() < end;) await pause(100);
  }

  async must(seeing, what) {
    return (await seeing) ?? Promise.reject(ownFault(`the person does not see ${what}`));
  }

  async moveTo({ x, y }) {
    this.send({ type: "move", x, y, held: false });
    await pause(60);
  }

  async drag(from, to) {
    const button = { button: "left", count: 1, modifiers: 0 };
    await this.moveTo(from);
    this.send({ type: "down", x: from.x, y: from.y, ...button });
    for (const part of from === to ? [] : [0.2, 0.6, 1]) {
      this.send({ type: "move", x: from.x + part * (to.x - from.x), y: from.y, held: true });
      await pause(60);
    }
    await pause(40);
    this.send({ type: "up", x: to.x, y: to.y, ...button });
    await pause(PACE_MS);
  }

  clickAt(point) {
    return this.drag(point, point);
  }

  async click(words, at = 0) {
    await this.clickAt(await this.must(this.find(words, at), words));
  }

  async clickField(selector) {
    const field = await this.must(this.look("selector", selector), selector);
    await this.clickAt(field);
    return field;
  }

  async press(key, modifiers = 0) {
    this.send({ type: "key", key, modifiers });
    await pause(key === "Enter" ? PACE_MS : 60);
  }

  /** Types over what the field holds. */
  async type(text) {
    await this.press("a", 2);
    this.send({ type: "text", text });
    await pause(PACE_MS + 20 * text.length);
  }

  async enter(selector, text) {
    await this.clickField(selector);
    await this.type(text);
  }

  /** In a native drop-down, which the live view offers as a list of its own. */
  async choose(selector, option) {
    const { options } = await this.clickField(selector);
    this.send({ type: "choose", option: options.indexOf(option) });
    await pause(PACE_MS);
  }

  async point(pointing, words, at = 0) {
    await pause(2 * PACE_MS);
    const { x, y } = await this.must(this.find(words, at, 3 * PATIENCE_MS), words);
    const { error } = await this.#post("point", { pointing, x, y });
    if (error) throw new Error(error);
  }
}
