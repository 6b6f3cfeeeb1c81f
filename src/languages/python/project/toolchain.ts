import type { PythonToolchain, TestFramework, Workspace } from "../../types.ts";

export function pythonOf({ python }: Pick<Workspace, "python">): PythonToolchain {
  if (!python) throw new Error("This run has no Python interpreter.");
  return python;
}

export function frameworkOf({ testFrameworks }: Pick<Workspace, "testFrameworks">): TestFramework {
  return testFrameworks.python ?? "unittest";
}
