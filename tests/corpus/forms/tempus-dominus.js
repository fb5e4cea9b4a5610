import { labelled } from "../form.js";

export const files = [
  "@popperjs/core/dist/umd/popper.min.js",
  "@eonasdan/tempus-dominus/dist/js/tempus-dominus.js",
  "@eonasdan/tempus-dominus/dist/css/tempus-dominus.css",
];

const picker = (format, components) => (app) =>
  new window.tempusDominus.TempusDominus(labelled(app, "<input id=v name=v>"), {
    localization: { format, hourCycle: "h23" },
    display: { components },
  });

export const controls = {
  "date-dmy": picker("dd/MM/yyyy", { clock: false }),
  "date-time": picker("yyyy-MM-dd HH:mm", {}),
};
