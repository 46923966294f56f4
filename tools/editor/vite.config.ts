// Builds the page into dist/, with names that do not change, and sets up its tests.
import fs from "node:fs";
import { defineConfig, type Plugin } from "vitest/config";

// Vite lists the licences of the scripts that it bundles, but not of the fonts.
const fontLicenses: Plugin = {
  name: "font-licenses",
  generateBundle() {
    const fonts = ["@fontsource-variable/inter", "@fontsource/jetbrains-mono"];
    const texts = fonts.map((font) => fs.readFileSync(`${import.meta.dirname}/node_modules/${font}/LICENSE`, "utf8"));
    this.emitFile({ type: "asset", fileName: "font-licenses.txt", source: texts.join("\n\n") });
  },
};

export default defineConfig({
  base: "./",
  plugins: [fontLicenses],
  build: {
    license: { fileName: "licenses.txt" },
    chunkSizeWarningLimit: 1000,
    modulePreload: false,
    cssTarget: ["chrome123", "firefox120", "safari17.5"], // The first with light-dark().
    rolldownOptions: {
      checks: { moduleLevelDirective: false },
      output: {
        entryFileNames: "editor.js",
        assetFileNames: ({ names }) => (names[0]?.endsWith(".css") ? "editor.css" : "[name][extname]"),
      },
    },
  },
  test: {
    dir: "tests",
    fileParallelism: false,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 15_000 } },
  },
});
