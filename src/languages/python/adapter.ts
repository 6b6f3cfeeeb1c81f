import type { Adapter } from "../adapter.ts";
import type { Workspace } from "../types.ts";
import { openPython } from "./probing/index.ts";
import { startProbesAhead } from "./probing/process.ts";
import { checkSyntax, importersOf, relatedTests } from "./project/index.ts";
import { frameworkOf, pythonOf } from "./project/toolchain.ts";
import { withSameTree } from "./same-tree.ts";
import { setUp } from "./set-up.ts";
import { openPythonRunner } from "./testing/index.ts";
import { withSkips } from "./testing/skips.ts";

export const python: Adapter = {
  name: "python",
  testFrameworks: ["pytest", "unittest"],
  setUp,
  open: openPython,
  openRunner: openPythonRunner,
  startProbesAhead,
  relatedTests,
  importersOf,
  withSameTree,
  checkSyntax,
  withSkips,
  runtime(workspace) {
    const { executable, version } = pythonOf(workspace);
    return { executable, version: version.join(".") };
  },
  rerun: (workspace, folder) =>
    rerunProject(workspace, frameworkOf(workspace) === "unittest" ? ["discover", "-s", folder] : [folder]),
  rerunProject,
};

function rerunProject(workspace: Workspace, words: string[]): string[] {
  return [pythonOf(workspace).executable, "-m", frameworkOf(workspace), ...words];
}
