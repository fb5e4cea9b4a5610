import { CITIES, form, sorted } from "../form.js";

export const files = ["@shoelace-style/shoelace/dist/themes/light.css"];

const options = CITIES.map(({ value, label }) => `<sl-option value=${value}>${label}</sl-option>`).join("");

const control = (html, read) => async (app) => {
  await import("@shoelace-style/shoelace/dist/shoelace.js");
  form(app, html, read);
};

export const controls = {
  select: control(`<sl-select label=城市 name=v>${options}</sl-select>`),
  multiple: control(`<sl-select label=城市 name=v multiple value=bj>${options}</sl-select>`, (data) =>
    sorted(data.getAll("v")),
  ),
  switch: control("<sl-switch name=v value=true>启用</sl-switch>"),
  slider: control("<sl-range label=比例 name=v></sl-range>"),
  radio: control(
    "<sl-radio-group label=城市 name=v><sl-radio value=bj>北京</sl-radio><sl-radio value=cd>成都</sl-radio></sl-radio-group>",
  ),
};
