import { form, regions } from "../form.js";

export const files = [
  "jquery1/dist/jquery.min.js",
  "@ztree/ztree_v3/js/jquery.ztree.all.js",
  "@ztree/ztree_v3/css/zTreeStyle/zTreeStyle.css",
];

export const controls = {
  tree(app) {
    form(app, "<ul id=v class=ztree></ul>", () =>
      tree.getCheckedNodes().flatMap((node) => (node.children ? [] : node.id)),
    );
    const tree = window.$.fn.zTree.init(window.$("#v"), { check: { enable: true } }, regions("id", "name"));
    tree.expandAll(true);
  },
};
