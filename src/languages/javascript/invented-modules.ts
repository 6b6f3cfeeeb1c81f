import { join } from "node:path";
import { readIfPresent } from "../../run/files.ts";
import type { ProjectPath, Sources, Workspace } from "../types.ts";
import { exportsOf, type Request, requestsIn } from "./module-links.ts";
import { openResolver, type Resolve } from "./resolve/index.ts";
import { isTypeScript } from "./types/is-checked.ts";

interface Change {
  file: ProjectPath;
  before: string;
  after: string;
}

/** JavaScript's new imports and `require` calls that lead nowhere, or ask a module for a name that it lacks. */
export function inventedModules(workspace: Workspace, changes: Change[], candidate: Sources): string[] {
  if (changes.length === 0) return [];
  const resolve: Resolve = openResolver(workspace, Object.keys(candidate));

  /** Only a sure "no" is false. */
  function mayServe(
    from: ProjectPath,
    { specifier, name }: Pick<Request, "specifier" | "name">,
    via: string[],
  ): boolean {
    const found = resolve(from, specifier) ?? (isTypeScript(from) ? resolve(from, specifier, "types") : undefined);
    // In TypeScript a name may be a type, and the type check answers for those of packages.
    if (found?.kind !== "project" && isTypeScript(from)) return found !== undefined || via.length > 0;
    if (!found || (found.kind !== "builtin" && !found.path)) return via.length > 0;
    if (name === undefined) return true;
    if (found.kind === "builtin") return name === "default" || name in Object(process.getBuiltinModule(specifier));
    const path = found.path ?? "";
    if (via.includes(path)) return false;
    const isOwn = found.kind === "project";
    const text = isOwn ? (candidate[path] ?? readIfPresent(join(workspace.original, path))) : readIfPresent(path);
    const { has, passedOn } = exportsOf(path, text);
    return has(name) || passedOn.some((next) => !isOwn || mayServe(path, { specifier: next, name }, [...via, path]));
  }

  return changes.flatMap(({ file, before, after }) => {
    const old = requestsIn(file, before);
    const isOld = ({ specifier, name }: Request): boolean =>
      old.some((each) => each.specifier === specifier && each.name === name);
    const failing = requestsIn(file, after).filter((request) => !isOld(request) && !mayServe(file, request, []));
    return failing.flatMap(({ specifier, name, line }) => {
      if (name === undefined) return `${file}:${line}: "${specifier}" finds nothing to import`;
      return mayServe(file, { specifier }, []) ? `${file}:${line}: "${specifier}" does not export ${name}` : [];
    });
  });
}
