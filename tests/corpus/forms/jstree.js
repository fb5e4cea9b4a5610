import { form, regions } from "../form.js";

export const files = ["jquery/dist/jquery.min.js", "jstree/dist/jstree.js", "jstree/dist/themes/default/style.css"];

export const controls = {
  tree(app) {
    form(app, "<div id=v></div>", () => window.$("#v").jstree("get_checked"));
    const tree = window.$("#v").jstree({ plugins: ["checkbox"], core: { data: regions("id", "text") } });
    tree.on("ready.jstree", () => tree.jstree("open_all"));
  },
};
