import { labelled } from "../form.js";

export const files = ["nouislider/dist/nouislider.js", "nouislider/dist/nouislider.css"];

export const controls = {
  slider(app) {
    const track = labelled(app, "<div id=v></div>", () => slider.get(true));
    const slider = window.noUiSlider.create(track, { start: 20, step: 5, range: { min: 0, max: 200 } });
  },
};
