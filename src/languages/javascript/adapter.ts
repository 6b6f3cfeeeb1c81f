import { join } from "node:path";
import type { Adapter } from "../adapter.ts";
import { openNodeRunner } from "./testing.ts";
import { nodeReadPaths, suiteName } from "./toolchain.ts";

/** The parser is a native library, which a run on Python need not load. */
export const javascript: Adapter = {
  name: "javascript",
  testFrameworks: ["node:test"],
  setUp({ root, options: { testFramework }, warn }) {
    if (testFramework && testFramework !== "node:test") {
      warn(`Tests for JavaScript are written for node:test, not for "${testFramework}".`);
    }
    return { testFramework: "node:test", paths: nodeReadPaths(root) };
  },
  importersOf: (_workspace, files) => new Set(files),
  withSkips: (text, reasons) =>
    text.replace(/^test\("(.*?)", /gm, (header, name: string) =>
      reasons.has(name) ? `${header}{ skip: ${JSON.stringify(reasons.get(name))} }, ` : header,
    ),
  rerunProject: (_workspace, tests) => [process.execPath, "--test", ...tests],
  open: async (context, file, _tests, candidate) =>
    (await import("./probing/index.ts")).openJavaScript(context, file, candidate),
  openRunner: openNodeRunner,
  relatedTests: () => [],
  async withSameTree(_context, before, after) {
    const { isSameTree } = await import("./probing/estree.ts");
    return Object.entries(before).flatMap(([file, text]) => (isSameTree(file, text, after[file] ?? "") ? file : []));
  },
  async checkSyntax(_context, sources) {
    const { parse } = await import("./probing/estree.ts");
    return Object.entries(sources).flatMap(([file, text]) => parse(file, text).error ?? []);
  },
  runtime: () => ({ executable: process.execPath, version: process.versions.node }),
  rerun: (_workspace, folder, files) => [
    process.execPath,
    "--test",
    ...files.map((file) => join(folder, suiteName(file))),
  ],
};
