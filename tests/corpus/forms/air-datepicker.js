import { labelled } from "../form.js";

export const files = ["air-datepicker/air-datepicker.js", "air-datepicker/air-datepicker.css"];

const picker = (settings) => (app) =>
  new window.AirDatepicker(labelled(app, "<input id=v name=v readonly>"), { dateFormat: "yyyy-MM-dd", ...settings });

export const controls = {
  date: picker({}),
  "date-far": picker({}),
  month: picker({ view: "months", minView: "months", dateFormat: "yyyy-MM" }),
  range: picker({ range: true, multipleDatesSeparator: "," }),
};
