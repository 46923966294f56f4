// Builds the page into dist/, with names that do not change, and sets up its tests.
import { defineConfig } from "vitest/config";

export default defineConfig({
  base: "./",
  build: {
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
