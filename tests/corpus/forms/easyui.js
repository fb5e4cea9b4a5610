import { CITIES, labelled, regions, search, sorted } from "../form.js";

export const files = [
  "jquery-easyui/js/jquery.min.js",
  "jquery-easyui/js/jquery.easyui.min.js",
  "jquery-easyui/locale/easyui-lang-zh_CN.js",
  "jquery-easyui/css/easyui.css",
];

const control = (plugin, settings, read) => (app) =>
  labelled(app, "<input id=v name=v>", read)[plugin]({ width: 220, ...settings });
const list = { data: CITIES, textField: "label" };

export const controls = {
  select: control("combobox", { ...list, editable: false }),
  multiple: control("combobox", { ...list, multiple: true, editable: false, value: "bj" }, (data) =>
    sorted(data.getAll("v")),
  ),
  remote: control("combobox", {
    textField: "label",
    mode: "remote",
    loader: ({ q }, give) => void search(q ?? "?").then(give),
  }),
  "tree-select": control("combotree", { data: regions("id", "text").map((one) => ({ ...one, state: "closed" })) }),
  date: control("datebox", {}),
  "date-read-only": control("datebox", { editable: false }),
  "date-time": control("datetimebox", { showSeconds: false }),
  number: control("numberbox", { precision: 1, groupSeparator: "," }),
  slider: control("slider", { showTip: true }),
  switch: control("switchbutton", { width: 60, value: "true" }),
};
