import { labelled } from "../form.js";

export const files = ["imask/dist/imask.js"];

export const controls = {
  mask(app) {
    const mask = window.IMask(
      labelled(app, "<input id=v>", () => mask.unmaskedValue),
      { mask: "(000) 000-0000", lazy: false },
    );
  },
};
