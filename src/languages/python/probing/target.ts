import type { JobContext, ProjectPath } from "../../types.ts";
import { locateModule } from "../project/index.ts";
import { pythonOf } from "../project/toolchain.ts";
import { variableName } from "./script/names.ts";

/** How the probe and the saved tests find the module. */
export interface Target {
  name: string;
  file: ProjectPath;
  roots: ProjectPath[];
  /** The variable that holds it in a scenario. */
  alias: string;
  /** The environment variables that the user let through. */
  variables: string[];
}

export function targetOf({ workspace, sandbox }: JobContext, file: ProjectPath): Target {
  const { name, importRoot } = locateModule(workspace, file);
  const roots = [...new Set([importRoot || ".", ...pythonOf(workspace).importRoots])];
  return { name, file, roots, variables: sandbox.widening.env, alias: variableName(name.split(".").at(-1) ?? name) };
}
