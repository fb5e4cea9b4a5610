// For all JavaScript in the repository. ESLint is run from its top folder, so paths here start there.

import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["target", "agent-chrome/page/dist"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "prefer-const": "error" },
  },
  {
    files: [
      "scripts/**/*.mjs",
      "tests/vendor/build.mjs",
      "tests/corpus/*.js",
      "tests/corpus/teaching/*.js",
      "agent-chrome/page/{tests,tools}/**/*.js",
    ],
    languageOptions: { globals: globals.node },
  },
  {
    // A test's functions run in its page, which has these.
    files: ["agent-chrome/page/tests/**/*.js"],
    languageOptions: {
      globals: {
        engine: "readonly",
        $: "readonly",
        ref: "readonly",
        refusal: "readonly",
        tablesIn: "readonly",
        readTable: "readonly",
        job: "readonly",
      },
    },
  },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommended],
    rules: { "no-nested-ternary": "error", "@typescript-eslint/explicit-function-return-type": "error" },
  },
);
