import type { PythonToolchain, Workspace } from "../../types.ts";

export function pythonOf({ python }: Pick<Workspace, "python">): PythonToolchain {
  if (!python) throw new Error("This run has no Python interpreter.");
  return python;
}
