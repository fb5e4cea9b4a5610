import { isoDay, isoDayAndTime, isoDays, isoMonth, isoTime, regions, REGIONS } from "../form.js";
import { controlOf } from "./antd-6.js";

export const files = [
  "react16/umd/react.production.min.js",
  "react-dom16/umd/react-dom.production.min.js",
  "moment/min/moment.min.js",
  "antd3/dist/antd.min.js",
  "antd3/dist/antd.min.css",
];

const control = controlOf(() => ({ React: window.React, library: window.antd, mount: window.ReactDOM.render }));

export const controls = {
  cascader: control("Cascader", { options: REGIONS }),
  "tree-select": control("TreeSelect", { treeData: regions("value", "title") }),
  date: control("DatePicker", {}, null, isoDay),
  "date-time": control("DatePicker", { showTime: true }, null, isoDayAndTime),
  month: control("DatePicker.MonthPicker", {}, null, isoMonth),
  time: control("TimePicker", { format: "HH:mm" }, null, isoTime),
  range: control("DatePicker.RangePicker", {}, [], isoDays),
};
