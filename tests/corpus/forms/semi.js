import {
  CITIES,
  isoDay,
  isoDayAndTime,
  isoDays,
  isoMonth,
  isoTime,
  label,
  reactControl,
  REGIONS,
  sorted,
} from "../form.js";

export { files } from "../grids/semi.js";

const load = () => ({ React: window.React, library: window.SemiUI, mount: window.ReactDOM.render });

function control(name, properties, ...rest) {
  function render({ React: { createElement }, library: { Form }, onChange }) {
    const field = {
      field: "v",
      label: label(),
      initValue: rest[0],
      onChange,
      style: name === "Switch" ? {} : { width: 360 },
    };
    return createElement(Form, {}, createElement(Form[name], { ...field, ...properties }));
  }
  return reactControl(load, render, ...rest);
}
const keyed = (places) =>
  places.map((place) => ({ ...place, key: place.value, children: place.children && keyed(place.children) }));

export const controls = {
  select: control("Select", { optionList: CITIES }),
  multiple: control("Select", { optionList: CITIES, multiple: true }, ["bj"], sorted),
  cascader: control("Cascader", { treeData: REGIONS }),
  "tree-select": control("TreeSelect", { treeData: keyed(REGIONS) }),
  switch: control("Switch", {}, false),
  slider: control("Slider", {}, 0),
  date: control("DatePicker", { inputReadOnly: true }, undefined, isoDay),
  "date-time": control("DatePicker", { type: "dateTime" }, undefined, isoDayAndTime),
  month: control("DatePicker", { type: "month" }, undefined, isoMonth),
  time: control("TimePicker", { format: "HH:mm" }, undefined, isoTime),
  range: control("DatePicker", { type: "dateRange" }, undefined, isoDays),
};
