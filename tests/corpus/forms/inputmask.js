import { labelled } from "../form.js";

export const files = ["inputmask/dist/inputmask.js"];

export const controls = {
  mask(app) {
    const field = labelled(app, "<input id=v>", () => field.inputmask.unmaskedvalue());
    window.Inputmask("(999) 999-9999").mask(field);
  },
  "date-dmy": (app) =>
    window.Inputmask("datetime", { inputFormat: "dd/MM/yyyy" }).mask(labelled(app, "<input id=v name=v>")),
};
