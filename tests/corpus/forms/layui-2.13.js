import { FEW_CITIES, form, label, options, REGIONS, sorted } from "../form.js";

export const files = ["layui/dist/layui.js", "layui/dist/css/layui.css"];

/** `start` gets layui once its modules have loaded. */
const control = (html, start, read) => (app) => {
  const caption =
    html.includes("title=同意") || html.includes("tree") ? "" : `<label class=layui-form-label>${label()}</label>`;
  form(
    app,
    `<div class="layui-form layui-form-item">${caption}<div class=layui-input-inline>${html}</div></div>`,
    read,
  );
  window.layui.use(["form", "laydate", "slider", "tree"], () => {
    window.layui.form.render();
    start?.(window.layui);
  });
};
const picker = (settings, read) =>
  control(
    "<input id=v name=v class=layui-input readonly>",
    ({ laydate }) => laydate.render({ elem: "#v", ...settings }),
    read,
  );
const boxes = (type) =>
  FEW_CITIES.map(
    ({ value, label }, at) => `<input type=${type} name=v value=${value} title=${label} ${at ? "" : "checked"}>`,
  ).join("");
const withoutSeconds = (data) => data.get("v").replace(/:00$/, "");
const branches = (places) =>
  places.map(({ value, label, children }) => ({
    id: value,
    title: label,
    spread: true,
    children: children && branches(children),
  }));
let slid = 0;

export const controls = {
  select: control(`<select name=v>${options()}</select>`),
  "select-searched": control(`<select name=v lay-search>${options()}</select>`),
  checkbox: control("<input type=checkbox name=v value=true title=同意>"),
  switch: control("<input type=checkbox name=v value=true lay-skin=switch lay-text=开|关>"),
  radio: control(boxes("radio")),
  "radio-by-check": control(boxes("radio"), () => document.querySelector(".layui-form-label").remove()),
  boxes: control(boxes("checkbox"), null, (data) => sorted(data.getAll("v"))),
  date: picker({}),
  "date-far": picker({}),
  "date-time": picker({ type: "datetime" }, withoutSeconds),
  month: picker({ type: "month" }),
  time: picker({ type: "time" }, withoutSeconds),
  range: picker({ range: true }, (data) => data.get("v").split(" - ")),
  slider: control(
    "<div id=v style='margin-top: 16px'></div>",
    ({ slider }) => slider.render({ elem: "#v", change: (value) => (slid = value) }),
    () => slid,
  ),
  tree: control(
    "<div id=tree></div>",
    ({ tree }) => tree.render({ elem: "#tree", id: "v", showCheckbox: true, data: branches(REGIONS) }),
    () => window.layui.tree.getChecked("v").flatMap((one) => one.children.map((child) => child.id)),
  ),
};
