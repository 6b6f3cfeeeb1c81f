import { existsSync, readdirSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { readIfPresent } from "../../../run/files.ts";
import { lineage } from "../../../run/workspace/paths.ts";
import type { ProjectPath } from "../../types.ts";
import { type Manifest, parseManifest } from "../manifest.ts";
import { type Invocation, invocationsIn } from "./scripts.ts";

const CONFIGURATION: Record<string, RegExp> = {
  vitest: /^vitest\.(config|workspace)\./,
  jest: /^jest\.config\./,
  mocha: /^\.mocharc\./,
};

/** Which of these runners the nearest package around a folder uses, and where that package is. */
export function runnerAround<Name extends string>(
  root: string,
  start: ProjectPath,
  names: readonly Name[],
): { name: Name; folder: ProjectPath } | undefined {
  for (const folder of lineage(start)) {
    const manifest = manifestIn(join(root, folder));
    const files = existsSync(join(root, folder)) ? readdirSync(join(root, folder)) : [];
    // What a script starts counts for most: a dependency or a configuration may be left over.
    const name =
      testInvocations(manifest).flatMap(({ program }) => names.filter((each) => each === program))[0] ??
      names.find((each) => each in manifest || files.some((file) => CONFIGURATION[each]?.test(file))) ??
      names.find((each) => each in { ...manifest.dependencies, ...manifest.devDependencies });
    if (name) return { name, folder };
  }
  return undefined;
}

/** What a package's test scripts start, `test` itself first. */
export function testInvocations({ scripts = {} }: Manifest): Invocation[] {
  const names = ["test", ...Object.keys(scripts).filter((name) => /^(tests?|unit|spec)\b/.test(name))];
  return names.flatMap((name) => invocationsIn(String(scripts[name] ?? ""), scripts));
}

/** The script that starts an installed package's program of the same name. */
export function programOf(name: string, from: string): string | undefined {
  const folder = lineage(resolve(from))
    .map((each) => join(each, "node_modules", name))
    .find((each) => existsSync(join(each, "package.json")));
  const { bin } = folder ? manifestIn(folder) : ({} as Manifest);
  const script = typeof bin === "string" ? bin : bin?.[name];
  return folder && script && join(folder, script);
}

/** The folder of the package that holds a file. */
export function packageOf(root: string, file: ProjectPath): ProjectPath {
  return lineage(posix.dirname(file)).find((folder) => existsSync(join(root, folder, "package.json"))) ?? ".";
}

export function manifestIn(folder: string): Manifest {
  return parseManifest(readIfPresent(join(folder, "package.json"))) ?? {};
}
