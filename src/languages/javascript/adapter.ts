import type { Adapter } from "../adapter.ts";
import { startProbesAhead } from "./probing/probe.ts";
import { nodeReadPaths } from "./resolve/read-paths.ts";
import { chooseJavaScriptFramework } from "./testing/framework.ts";
import { openNodeRunner } from "./testing/index.ts";
import { rerunProject } from "./testing/project-tests.ts";
import { importersOf, relatedTests } from "./testing/related-tests.ts";
import { rerun, withSkips } from "./testing/saved-suites.ts";

/** The parser is a native library, which a run on Python need not load. */
export const javascript: Adapter = {
  name: "javascript",
  testFrameworks: ["jest", "vitest", "node:test"],
  setUp: ({ root, files, options, warn }) => ({
    testFramework: chooseJavaScriptFramework(root, options.testFramework, warn, files),
    paths: nodeReadPaths(root),
  }),
  relatedTests,
  importersOf,
  withSkips,
  rerun,
  rerunProject,
  open: async (context, file, tests, candidate) =>
    (await import("./probing/index.ts")).openJavaScript(context, file, tests, candidate),
  startProbesAhead,
  openRunner: openNodeRunner,
  async withSameTree(_context, before, after) {
    const { isSameTree } = await import("./probing/estree.ts");
    return Object.entries(before).flatMap(([file, text]) => (isSameTree(file, text, after[file] ?? "") ? file : []));
  },
  async checkSyntax(_context, sources) {
    const { parse } = await import("./probing/estree.ts");
    return Object.entries(sources).flatMap(([file, text]) => parse(file, text).error ?? []);
  },
  runtime: () => ({ executable: process.execPath, version: process.versions.node }),
};
