import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "fuzz", "python", "site/target"] },
  js.configs.recommended,
  { files: ["lookup/web/**", "site/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
