import { labelled } from "../form.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "bootstrap-switch/dist/js/bootstrap-switch.js",
  "bootstrap-switch/dist/css/bootstrap3/bootstrap-switch.css",
];

export const controls = {
  switch: (app) => labelled(app, "<input type=checkbox id=v name=v value=true>").bootstrapSwitch(),
};
