import type { Adapter } from "../adapter.ts";
import { openPython } from "./probing/index.ts";
import { startProbesAhead } from "./probing/process.ts";
import { checkSyntax, relatedTests } from "./project/index.ts";
import { pythonOf } from "./project/toolchain.ts";
import { withSameTree } from "./same-tree.ts";
import { openPythonRunner } from "./testing/index.ts";

export const python: Adapter = {
  open: openPython,
  openRunner: openPythonRunner,
  startProbesAhead,
  relatedTests,
  withSameTree,
  checkSyntax,
  runtime(workspace) {
    const { executable, version } = pythonOf(workspace);
    return { executable, version: version.join(".") };
  },
  rerun(workspace, folder) {
    const { testFramework } = workspace;
    const discovery = testFramework === "unittest" ? ["discover", "-s"] : [];
    return [pythonOf(workspace).executable, "-m", testFramework, ...discovery, folder];
  },
};
