// What is asked of each kind of control, by its label alone, and what the server must then receive.
// A control under forms/ has the task whose name is the longest start of its own.

const fill = (label, value) => ({ op: "fill", label, value });
const select = (label, value) => ({ op: "select", label, value });
const check = (label, checked) => ({ op: "check", label, checked });
const task = (sent, ...steps) => ({ sent, steps });

export const TASKS = {
  select: task("cd", select("城市", "成都")),
  // 北京 is chosen to begin with.
  multiple: task("cd,sh", select("城市", ["成都", "上海"])),
  remote: task("cd", select("城市", "成都")),
  autocomplete: task("成都", select("城市", "成都")),
  cascader: task("sc,cd", select("地区", "四川/成都")),
  "cascader-by-list": task("sc,cd", select("地区", ["四川", "成都"])),
  "tree-select": task("cd", select("地区", "成都")),
  tree: task("cd", check("成都")),
  radio: task("cd", select("城市", "成都")),
  "radio-by-check": task("cd", check("成都")),
  boxes: task("cd,sh", select("城市", ["成都", "上海"])),
  checkbox: task("true", check("同意")),
  switch: task("true", check("启用")),
  "switch-off": task("false", check("启用", false)),
  slider: task("65", fill("比例", "65")),
  number: task("1234.5", fill("金额", "1234.5")),
  mask: task("2125550147", fill("电话", "2125550147")),
  editor: task("Paid in full 已付清", fill("说明", "Paid in full 已付清")),
  date: task("2025-03-04", fill("日期", "2025-03-04")),
  "date-dmy": task("04/03/2025", fill("日期", "2025-03-04")),
  "date-mdy": task("03/04/2025", fill("日期", "2025-03-04")),
  "date-far": task("1985-07-19", fill("日期", "1985-07-19")),
  "date-time": task("2025-03-04 14:35", fill("日期", "2025-03-04T14:35")),
  month: task("2025-03", fill("月份", "2025-03")),
  time: task("14:35", fill("时间", "14:35")),
  range: task("2025-03-04,2025-05-20", fill("期间", "2025-03-04/2025-05-20")),
};

export function taskOf(control) {
  const names = Object.keys(TASKS).filter((name) => control.startsWith(name));
  return TASKS[names.toSorted((a, b) => b.length - a.length)[0]];
}

const OTHERS = Array.from({ length: 60 }, (_, at) => [`t${at}`, `城镇${at}`]);
/** 成都东 comes before 成都, and both come late in a long list. */
export const CITIES = [
  ["bj", "北京"],
  ["sh", "上海"],
  ...OTHERS,
  ["cdd", "成都东"],
  ["cd", "成都"],
  ["wh", "武汉"],
].map(([value, label]) => ({ value, label }));
export const FEW_CITIES = CITIES.filter(({ value }) => value.length === 2 && !value.startsWith("t"));

const place = (value, label, children) => ({ value, label, ...(children && { children }) });
export const REGIONS = [
  place("hb", "湖北", [place("wh", "武汉"), place("yc", "宜昌")]),
  place("sc", "四川", [place("my", "绵阳"), place("cd", "成都")]),
];
