import {
  CITIES,
  FEW_CITIES,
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

export const files = [];

async function load() {
  const [React, { createRoot }, library] = await Promise.all([
    import("react"),
    import("react-dom/client"),
    import("antd"),
  ]);
  return { React, library, mount: (drawn, element) => createRoot(element).render(drawn) };
}

/** `path` names a component, such as "DatePicker.RangePicker". `properties` may be a function of the form's state. */
export const controlOf =
  (loadLibrary) =>
  (path, properties, ...rest) => {
    function render({ React, library, value, onChange, ...state }) {
      const component = path.split(".").reduce((parent, name) => parent[name], library);
      const own = typeof properties === "function" ? properties(state) : properties;
      const drawn = React.createElement(component, {
        value,
        onChange,
        style: { minWidth: 40, width: path === "Switch" ? undefined : 300 },
        ...own,
      });
      return React.createElement(library.Form.Item, { label: label() }, drawn);
    }
    return reactControl(loadLibrary, render, ...rest);
  };
const control = controlOf(load);

export const controls = {
  select: control("Select", { options: CITIES }),
  multiple: control("Select", { options: CITIES, mode: "multiple" }, ["bj"], sorted),
  remote: control("Select", ({ found, find }) => ({
    options: found,
    showSearch: { filterOption: false, onSearch: find },
  })),
  cascader: control("Cascader", { options: REGIONS }),
  "tree-select": control("TreeSelect", { treeData: REGIONS }),
  boxes: control("Checkbox.Group", { options: FEW_CITIES }, ["bj"], sorted),
  switch: control("Switch", {}, false),
  slider: control("Slider", {}, 0),
  number: control("InputNumber", { precision: 2 }),
  date: control("DatePicker", { format: "DD/MM/YYYY" }, null, isoDay),
  "date-far": control("DatePicker", { inputReadOnly: true }, null, isoDay),
  "date-time": control("DatePicker", { showTime: true }, null, isoDayAndTime),
  "date-time-read-only": control("DatePicker", { showTime: true, inputReadOnly: true }, null, isoDayAndTime),
  month: control("DatePicker", { picker: "month" }, null, isoMonth),
  time: control("TimePicker", { inputReadOnly: true, format: "HH:mm" }, null, isoTime),
  range: control("DatePicker.RangePicker", {}, null, isoDays),
  "range-read-only": control("DatePicker.RangePicker", { inputReadOnly: true }, null, isoDays),
};
