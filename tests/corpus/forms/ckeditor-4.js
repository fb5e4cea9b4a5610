import { labelled } from "../form.js";

export const files = ["ckeditor4/ckeditor.js"];

export const controls = {
  editor(app) {
    const editor = window.CKEDITOR.replace(
      labelled(app, "<textarea id=v name=v>Old words</textarea>", () => editor.editable().getText().trim()),
      { versionCheck: false },
    );
  },
};
