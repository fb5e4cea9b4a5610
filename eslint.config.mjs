import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.browser }, rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["scripts/**", "tests/vendor/build.mjs"], languageOptions: { globals: globals.node } },
  {
    // These files are joined into one function, and share its names. The type checker sees them together.
    files: ["agent-node/src/chrome/page/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-undef": "off", "prefer-const": "off", "no-unused-vars": ["error", { vars: "local" }] },
  },
];
