import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** Whole runs of the command, which take most of the time. `npm run test:slow` and CI run them. */
const slow: string[] = [
  "test/**/*.e2e.test.ts",
  "test/e2e/{ci,controls,languages,mcp,moves,outside-agent,package,resume,toolchains}.test.ts",
  "test/{gate/gate,library/library,models/bajie,models/outage,models/reach,models/wukong,models/flows}.test.ts",
];

export default defineConfig({
  test: {
    globalSetup: ["scripts/build-before-tests.ts", "scripts/python-for-tests.ts"],
    // Most tests wait on a process of their own, so even two cores can serve two files.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    include: process.env.XIYOU_TESTS === "slow" ? slow : ["test/**/*.test.ts"],
    exclude: process.env.XIYOU_TESTS === "quick" ? slow : [],
    // A developer's own choice of model must not be called, and paid for, by the tests.
    env: { XDG_CONFIG_HOME: "/nonexistent", XIYOU_MODEL: "" },
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
