import { labelled } from "../form.js";

export const files = ["wangeditor/dist/wangEditor.min.js"];

export const controls = {
  editor(app) {
    const editor = new window.wangEditor(labelled(app, "<div id=v><p>Old words</p></div>", () => editor.txt.text()));
    editor.create();
  },
};
