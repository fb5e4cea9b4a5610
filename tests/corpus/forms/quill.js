import { labelled } from "../form.js";

export const files = ["quill/dist/quill.js", "quill/dist/quill.snow.css"];

export const controls = {
  editor(app) {
    const quill = new window.Quill(
      labelled(app, "<div id=v>Old words</div>", () => quill.getText().trim()),
      { theme: "snow" },
    );
  },
};
