import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseTsconfig } from "get-tsconfig";
import { readIfPresent } from "../../../run/files.ts";
import { lineage } from "../../../run/workspace/paths.ts";
import type { ProjectPath, Workspace } from "../../types.ts";

/** Whether TypeScript reports errors in this file. The answer does not load the compiler. */
export function isTypeChecked({ root }: Pick<Workspace, "root">, file: ProjectPath, text: string): boolean {
  if (isTypeScript(file)) return true;
  if (!/\.([cm]?js|jsx)$/.test(file)) return false;
  return checkAskedBy(text) ?? configsAbove(root, file).some((config) => checksJs(config));
}

/** What a `@ts-check` or `@ts-nocheck` comment says. */
export function checkAskedBy(text: string): boolean | undefined {
  const found = /^\s*\/\/\/?\s*@ts-(no)?check\b/m.exec(text);
  return found ? !found[1] : undefined;
}

export function isTypeScript(file: ProjectPath): boolean {
  return /\.([cm]?ts|tsx)$/.test(file);
}

/** Nearest first. */
export function configsAbove(root: string, file: ProjectPath): string[] {
  return lineage(dirname(file))
    .flatMap((folder) => ["tsconfig.json", "jsconfig.json"].map((name) => join(root, folder, name)))
    .filter((path) => existsSync(path));
}

function checksJs(config: string, via: string[] = []): boolean {
  if (via.includes(config)) return false;
  try {
    const { compilerOptions, references = [] } = parseTsconfig(config);
    const referenced = references.map(({ path }) =>
      resolve(dirname(config), path, path.endsWith(".json") ? "" : "tsconfig.json"),
    );
    return compilerOptions?.checkJs === true || referenced.some((each) => checksJs(each, [...via, config]));
  } catch {
    // It extends a package that is not installed. The compiler reads what it can of such a file.
    return /"checkJs"\s*:\s*true/.test(readIfPresent(config));
  }
}
