import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { Resolver } from "../../../../sandbox/probes/javascript/support/resolver.ts";
import { resolveScopes } from "../../syntax/scopes.ts";
import { ancestors } from "../../syntax/walk.ts";
import type { ProjectPath, Sources, Workspace } from "../../types.ts";
import { inventedModules } from "../invented-modules.ts";
import { requestsIn } from "../module-links.ts";
import { scopeRules } from "../syntax/names.ts";
import { parse } from "../syntax/parse.ts";

/** What the probe's loader lets pass in a candidate, and Node might not. */
export function loadDoubts(workspace: Workspace, file: ProjectPath, before: string, candidate: Sources): string[] {
  const after = candidate[file] ?? before;
  if (!/\b(import|export)\b/.test(after)) return [];
  const newly = (find: (text: string) => string[]): string[] => {
    const found = find(after);
    return found.length > 0 && find(before).length === 0 ? found : [];
  };
  return [
    ...inventedModules(workspace, [{ file, before, after }], candidate).map(
      (fault) => `${fault.replace(/^.*?: /, "")}.`,
    ),
    ...newly((text) => withoutEnding(workspace, file, text, candidate)).map(
      (specifier) =>
        `Node would not find "${specifier}": an ES module must name the whole file, unless a bundler loads it.`,
    ),
    ...newly((text) => readTooEarly(file, text)).map(
      (name) => `${name} is read before it is defined, which Node refuses.`,
    ),
  ];
}

function withoutEnding({ original, root }: Workspace, file: ProjectPath, text: string, candidate: Sources): string[] {
  if (!/\.m?js$/.test(file)) return [];
  const isFile = (path: string): boolean =>
    path in candidate || (/\.\w+$/.test(path) && existsSync(join(original, path)));
  // `require` tries endings, also in an ES module that made one with `createRequire`.
  const loose = requestsIn(file, text).flatMap(({ specifier, isImport }) =>
    isImport && specifier.startsWith(".") && !isFile(posix.join(posix.dirname(file), specifier)) ? specifier : [],
  );
  const isNative = (): boolean =>
    file.endsWith(".mjs") || new Resolver(original, root, new Set()).typeOf(join(original, file)) === "module";
  return loose.length > 0 && isNative() ? [...new Set(loose)] : [];
}

function readTooEarly(file: ProjectPath, text: string): string[] {
  return [...resolveScopes(parse(file, text), scopeRules).module.bindings.values()].flatMap(({ name, references }) => {
    const declarator = references.find(
      ({ declares, parent }) => /^(let|const)$/.test(declares ?? "") && parent?.kind === "assign",
    )?.parent;
    const isEarly = references.some(
      (each) =>
        !each.declares &&
        each.start < (declarator?.end ?? 0) &&
        // `export { a }` may stand above the definition.
        !(each.parent?.kind === "statement" && /^export\s*\{/.test(text.slice(each.parent.start, each.start))) &&
        !ancestors(each).some(({ kind }) => kind === "function" || kind === "lambda" || kind === "class"),
    );
    return isEarly ? name : [];
  });
}
