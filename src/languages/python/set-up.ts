import { resolve } from "node:path";
import { asset } from "../../run/assets.ts";
import type { RunOptions } from "../../run/options.ts";
import type { SetUpRequest, Toolchain } from "../adapter.ts";
import type { PythonToolchain, TestFramework } from "../types.ts";
import { compileProbes, findPython, probesFolder } from "./project/index.ts";

export async function setUp({ root, options, sandbox, warn }: SetUpRequest): Promise<Toolchain> {
  const python = await findPython({ root, python: interpreterAskedFor(options), sandbox });
  python.compiledProbes = await compileProbes(python, sandbox);
  const paths = [python.executable, ...python.readPaths, asset("sandbox", "probes"), probesFolder(python)];
  return { python, testFramework: chooseFramework(options.testFramework, python, warn), paths };
}

/** A path leads from where the run began, even when it is resumed elsewhere. Any other name is looked up on PATH. */
function interpreterAskedFor({ python, cwd }: RunOptions): string | undefined {
  return python?.includes("/") ? resolve(cwd, python) : python;
}

function chooseFramework(
  asked: string | undefined,
  python: PythonToolchain,
  warn: SetUpRequest["warn"],
): TestFramework {
  const usual = python.hasPytest ? "pytest" : "unittest";
  const name = asked?.trim().toLowerCase() ?? usual;
  if (name === usual || name === "unittest") return name;
  const problem =
    name === "pytest"
      ? `${python.executable} has no pytest`
      : `"${asked}" is not a Python test framework that xiyou knows`;
  warn(`${problem}. Using ${usual}.`);
  return usual;
}
