import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readSource } from "../../source.ts";
import type { ProjectPath, Workspace } from "../../types.ts";
import { openResolver } from "../resolve/index.ts";
import { child, list, type Parsed, parse } from "./estree.ts";

const MOST_FILES = 40;
const EXAMPLE = /^```(?:js|javascript|ts|typescript)\s*\n(.*?)^```/gms;

/** The project's files in which a module's types may be declared, the nearest last: what it imports, and its own `.d.ts`. */
export function typeFilesOf(
  workspace: Workspace,
  file: ProjectPath,
  module: Parsed,
): { imported: Parsed[]; declarations?: Parsed } {
  const resolve = openResolver(workspace);
  const read = (path: ProjectPath): Parsed => parse(path, readSource(workspace, path));
  const beside = file.replace(/\.([cm]?)jsx?$/, ".d.$1ts");
  const declarations = beside !== file && existsSync(join(workspace.original, beside)) ? read(beside) : undefined;
  const files = new Map<ProjectPath, Parsed>([[file, module]]);
  if (declarations) files.set(beside, declarations);
  for (const [path, { program, comments }] of files) {
    const specifiers = [
      ...(/tsx?$/.test(path) ? list(program, "body") : []).flatMap((node) => child(node, "source")?.value ?? []),
      ...comments.flatMap(({ value }) =>
        [...value.matchAll(/(?:import\(|@import .* from )["'](.+?)["']/g)].map(([, name]) => name),
      ),
    ];
    for (const specifier of specifiers) {
      const found = resolve(path, String(specifier), "types");
      if (
        found?.kind === "project" &&
        /\.[cm]?[jt]sx?$/.test(found.path) &&
        !files.has(found.path) &&
        files.size < MOST_FILES
      )
        files.set(found.path, read(found.path));
    }
  }
  return { imported: [...files.values()].slice(1).reverse(), declarations };
}

/** The code in the project's README, and the name by which it imports the project. */
export function examplesOf(workspace: Workspace): { examples: Parsed[]; packageName?: string } {
  const [readme = "", manifest = ""] = [/^readme\.md$/i, /^package\.json$/].map((pattern) => {
    const file = readdirSync(workspace.original).find((name) => pattern.test(name));
    return file && readFileSync(join(workspace.original, file), "utf8");
  });
  return {
    examples: [...readme.matchAll(EXAMPLE)].map(([, code = ""]) => parse("example.ts", code)),
    packageName: /"name"\s*:\s*"(.*?)"/.exec(manifest)?.[1],
  };
}
