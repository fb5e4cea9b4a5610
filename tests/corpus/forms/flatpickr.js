import { labelled } from "../form.js";

export const files = [
  "flatpickr/dist/flatpickr.js",
  "flatpickr/dist/flatpickr.css",
  "flatpickr/dist/l10n/zh.js",
  "flatpickr/dist/plugins/monthSelect/index.js",
  "flatpickr/dist/plugins/monthSelect/style.css",
];

const picker = (options, read) => (app) => window.flatpickr(labelled(app, "<input id=v name=v>", read), options);

export const controls = {
  date: picker({}),
  "date-far": picker({ locale: "zh" }),
  "date-shown-otherwise": picker({ altInput: true, altFormat: "F j, Y", weekNumbers: true }),
  "date-dmy": picker({ dateFormat: "d/m/Y", allowInput: true }),
  "date-time": picker({ enableTime: true }),
  time: picker({ enableTime: true, noCalendar: true, time_24hr: true }),
  month: (app) => picker({ plugins: [window.monthSelectPlugin({ dateFormat: "Y-m" })] })(app),
  range: picker({ mode: "range", showMonths: 2 }, (data) => data.get("v").split(" to ")),
};
