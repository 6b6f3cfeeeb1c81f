import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: ["scripts/build-before-tests.ts", "scripts/python-for-tests.ts"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
