import { columns, load } from "../page.js";

export const files = [];

async function show(app, pins) {
  const { defineCustomElements } = await import("@revolist/revogrid/loader");
  await defineCustomElements();
  const grid = app.appendChild(document.createElement("revo-grid"));
  grid.style.height = "400px";
  grid.columns = columns((prop, name, at) => ({
    prop,
    name,
    size: 150,
    pin: pins && at === 0 ? "colPinStart" : undefined,
  }));
  grid.source = (await load()).rows;
}

export const variants = {
  virtual: (app) => show(app, false),
  "wide-pinned": (app) => show(app, true),
};
