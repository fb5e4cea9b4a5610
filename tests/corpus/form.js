// What the pages under forms/ share. A page's path is /forms/LIBRARY/CONTROL/. Each sends one value to "sent" under that.

import { CITIES, FEW_CITIES, REGIONS, taskOf } from "./tasks.js";

export { CITIES, FEW_CITIES, REGIONS };

export const label = () => taskOf(location.pathname.split("/")[3]).steps[0].label;

/** The cities whose names hold `words`, from the server. */
export async function search(words) {
  return (await fetch(`cities?words=${encodeURIComponent(words ?? "")}`)).json();
}

/** Options for a native select. */
export function options(cities = CITIES, chosen = "") {
  const tags = cities.map(
    (city) => `<option value=${city.value} ${city.value === chosen ? "selected" : ""}>${city.label}`,
  );
  return (chosen ? "" : "<option value=''>请选择") + tags.join("");
}

/** The regions, with a library's own names for an item's value and text. */
export function regions(valueKey, textKey, items = REGIONS) {
  return items.map(({ value, label, children }) => ({
    [valueKey]: value,
    [textKey]: label,
    ...(children && { children: regions(valueKey, textKey, children) }),
  }));
}

/** Draws a form around `html`, with its button where a popup covers it. `read` gives what is sent. */
export function form(app, html, read = (data) => data.getAll("v")) {
  app.innerHTML = `<form><p><label>备注 <input name=note></label></p>${html}<p><button>提交</button></p></form>`;
  app.firstChild.addEventListener("submit", (event) => {
    event.preventDefault();
    const value = [read(new FormData(event.target))].flat().join();
    const { value: note } = event.target.elements.note;
    fetch(note ? `sent?${new URLSearchParams({ note })}` : "sent", { method: "POST", body: value });
  });
}

/** A form whose control has a label beside it. Returns the element with the id "v", by jQuery if that is there. */
export function labelled(app, control, read) {
  form(app, `<div style="margin: 8px 0"><label for=v>${label()}：</label> ${control}</div>`, read);
  return window.jQuery?.("#v") ?? document.getElementById("v");
}

/** Like `form`, for a component whose value is held by script. Returns the element to draw it in, and its setter. */
function componentForm(app, initial, toSent) {
  let value = initial;
  form(app, "<div id=mount></div>", () => toSent(value));
  return [document.getElementById("mount"), (next) => (value = next)];
}

/** A control of a library for Vue 2 or 3. Its template has `v`, `label`, `cities`, `few`, `regions`, `found` and `find`. */
export function vueControl(mount, template, initial = null, toSent = (value) => value, more = {}) {
  return (app) => {
    const [element, setValue] = componentForm(app, initial, toSent);
    const lists = { cities: CITIES, few: FEW_CITIES, regions: REGIONS, found: [] };
    mount(element, {
      template: `<div>${template}</div>`,
      data: () => ({ v: initial, label: label(), ...lists, ...more }),
      watch: { v: { handler: setValue, deep: true } },
      methods: {
        search,
        async find(words) {
          this.found = await search(words);
        },
      },
    });
  };
}

/** A control of a library for React. `render` gets `{React, library, value, onChange, found, find}`. */
export function reactControl(load, render, initial = undefined, toSent = (value) => value) {
  return async (app) => {
    const [element, setValue] = componentForm(app, initial, toSent);
    const { React, mount, library } = await load();
    function Control() {
      const [value, onChange] = React.useState(initial);
      const [found, setFound] = React.useState([]);
      setValue(value);
      return render({ React, library, value, onChange, found, find: (words) => void search(words).then(setFound) });
    }
    mount(React.createElement(Control), element);
  };
}

const two = (number) => String(number).padStart(2, "0");

/** A Date, a number of milliseconds or a Moment as its ISO day, month or time. */
export function isoDay(value) {
  const date = new Date(Number(value));
  return `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;
}
export const isoMonth = (value) => isoDay(value).slice(0, 7);
export const isoTime = (value) => new Date(Number(value)).toTimeString().slice(0, 5);
export const isoDayAndTime = (value) => `${isoDay(value)} ${isoTime(value)}`;
export const isoDays = (values) => values?.map(isoDay);
export const sorted = (values) => [...values].sort();

/** The text of the HTML that an editor has put into the form. */
export const editedText = (data) => new DOMParser().parseFromString(data.get("v"), "text/html").body.textContent.trim();
