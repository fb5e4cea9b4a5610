export { controls } from "./layui-2.13.js";

export const files = ["layui-src/dist/layui.js", "layui-src/dist/css/layui.css"];
