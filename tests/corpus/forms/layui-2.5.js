import { controls as newer } from "./layui-2.13.js";

export const files = ["layui-src/dist/layui.js", "layui-src/dist/css/layui.css"];

// Its tree cannot be drawn unfolded.
export const controls = Object.fromEntries(Object.entries(newer).filter(([name]) => name !== "tree"));
