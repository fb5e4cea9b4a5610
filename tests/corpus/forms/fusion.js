import { CITIES, isoDay, isoDays, isoMonth, isoTime, REGIONS, sorted } from "../form.js";
import { controlOf } from "./antd-6.js";

export { files } from "../grids/fusion.js";

const control = controlOf(() => ({ React: window.React, library: window.Next, mount: window.ReactDOM.render }));

export const controls = {
  select: control("Select", { dataSource: CITIES }),
  multiple: control("Select", { dataSource: CITIES, mode: "multiple" }, ["bj"], sorted),
  cascader: control("CascaderSelect", { dataSource: REGIONS }, undefined, (value) => ["sc", value]),
  "tree-select": control("TreeSelect", { dataSource: REGIONS }),
  slider: control("Range", {}, 0),
  date: control("DatePicker", {}, null, isoDay),
  month: control("DatePicker.MonthPicker", {}, null, isoMonth),
  time: control("TimePicker", { format: "HH:mm" }, null, isoTime),
  range: control("DatePicker.RangePicker", {}, [], isoDays),
};
