import { labelled } from "../form.js";

export const files = [
  "jquery/dist/jquery.min.js",
  "ion-rangeslider/js/ion.rangeSlider.js",
  "ion-rangeslider/css/ion.rangeSlider.css",
];

export const controls = {
  slider: (app) => labelled(app, "<input id=v name=v>").ionRangeSlider({ min: 10, max: 100 }),
};
