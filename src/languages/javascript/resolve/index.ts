import { join, relative } from "node:path";
import { type Manner, Resolver } from "../../../../sandbox/probes/javascript/support/resolver.ts";
import type { ProjectPath, Workspace } from "../../types.ts";

/** A package's `path` is absolute, and absent if it is installed but has no such file. */
export type Resolved =
  | { kind: "project"; path: ProjectPath }
  | { kind: "package"; name: string; path?: string }
  | { kind: "builtin"; name: string };

/** With no manner given, what either `import` or `require` would find. */
export type Resolve = (from: ProjectPath, specifier: string, manner?: Manner) => Resolved | undefined;

/** What a specifier means to a file of the project, as the probe will load it. `added` are files that a change brings. */
export function openResolver(
  { root, original }: Pick<Workspace, "root" | "original">,
  added: ProjectPath[] = [],
): Resolve {
  const resolver = new Resolver(original, root, new Set(added.map((file) => join(original, file))));
  return (from, specifier, manner) => {
    const found = (manner ? [manner] : (["import", "require"] as const)).map((each) => {
      try {
        return resolver.resolve(specifier, join(original, from), each);
      } catch {
        return undefined; // A broken package.json or tsconfig.json, which loading the module will name.
      }
    });
    const target = found.find((each) => each && "path" in each) ?? found[0];
    return target?.kind === "project" ? { kind: "project", path: relative(original, target.path) } : target;
  };
}
