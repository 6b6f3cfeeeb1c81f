import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { packageFolders } from "../../../run/workspace/node-packages.ts";
import { flatName } from "../../probing/names.ts";
import type { RunRequest } from "../../test-runner.ts";
import type { ProjectPath, TestFile, TestFramework, Workspace } from "../../types.ts";
import { programOf } from "./packages.ts";
import type { Launch } from "./runners.ts";

export type Framework = Extract<TestFramework, "jest" | "vitest" | "node:test">;

/** The project's own configuration would find no suite, and its transforms and set-up would change what they pin. */
const CONFIGURATIONS: Record<Exclude<Framework, "node:test">, TestFile> = {
  jest: {
    path: "xiyou-jest.config.cjs",
    text: `module.exports = {
  rootDir: __dirname,
  testRegex: "\\\\.behaviour\\\\.cjs$",
  moduleFileExtensions: ["js", "cjs"],
  testEnvironment: "node",
  testTimeout: 60000,
  transform: {},
};
`,
  },
  vitest: {
    path: "xiyou-vitest.config.mjs",
    text: `import { fileURLToPath } from "node:url";

export default {
  root: fileURLToPath(new URL(".", import.meta.url)),
  css: { postcss: {} },
  // The tests change the working folder, which a thread cannot.
  test: { include: ["*.behaviour.mjs"], pool: "forks", isolate: false, cache: false, testTimeout: 60000 },
};
`,
  },
};

export function frameworkOf(workspace: Workspace): Framework {
  const name = workspace.testFrameworks.javascript;
  return name === "jest" || name === "vitest" ? name : "node:test";
}

/** Unlike any name that a project's own runner picks up. For `node --test`, a leading `test-` would be enough. */
export function suiteName(file: ProjectPath, framework: Framework): string {
  // From Node 21, `node --test` reads a path as a glob, and would not find `[id].js`.
  const stem = flatName(file, /[^\p{L}\p{M}\p{N}_./-]+/gu).replace(/^(?=test-|\.)/, "_");
  return `${stem}.behaviour.${framework === "vitest" ? "mjs" : "cjs"}`;
}

export function isSuite(path: string): boolean {
  return /\.behaviour\.[cm]js$/.test(path);
}

export function configurationFor(framework: Framework): TestFile[] {
  return framework === "node:test" ? [] : [CONFIGURATIONS[framework]];
}

/** Jest and Vitest are slow to start, so one start takes all the suites. */
export function planSavedSuites(workspace: Workspace, { generated }: RunRequest, files: string[]): Launch[] {
  const runner = frameworkOf(workspace);
  const common = { runner, folder: ".", env: { XIYOU_PACKAGES_IN: workspace.root } };
  if (runner === "node:test") return files.map((file) => ({ ...common, args: [], files: [file] }));
  const args = [`--config=${join(generated, CONFIGURATIONS[runner].path)}`];
  return [{ ...common, program: installed(runner, workspace.root), args, files }];
}

/** The command that runs saved suites from the project's root, without xiyou. */
export function rerun(workspace: Workspace, folder: string, saved: string[]): string[] {
  const framework = frameworkOf(workspace);
  if (framework !== "node:test")
    return [...commandOf(framework, workspace.root), "--config", join(folder, CONFIGURATIONS[framework].path)];
  return [process.execPath, "--test", ...saved.filter(isSuite).map((suite) => join(folder, suite))];
}

/** As a user would type it. Where the root has no such program, npx would offer to download one. */
export function commandOf(name: string, root: string): string[] {
  const start = existsSync(join(root, "node_modules/.bin", name))
    ? ["npx", name]
    : [process.execPath, relative(root, installed(name, root) ?? root)];
  return name === "vitest" ? [...start, "run"] : start;
}

/** A test that the judge set aside stays in the suite as a skip, under the reason. */
export function withSkips(text: string, reasons: Map<string, string>): string {
  return text.replace(/^test\("(.*?)", /gm, (header, name: string) =>
    reasons.has(name) ? `// Set aside: ${reasons.get(name)?.replace(/\s+/g, " ")}\ntest.skip("${name}", ` : header,
  );
}

/** In a workspace, only one package may have it. */
function installed(name: string, root: string): string | undefined {
  return [root, ...packageFolders(root).map(dirname)].map((folder) => programOf(name, folder)).find(Boolean);
}
