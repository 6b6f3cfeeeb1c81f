import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { readIfPresent } from "../../../run/files.ts";
import type { ProjectPath, Workspace } from "../../types.ts";
import { importStatements } from "./import-scan.ts";
import { pythonOf } from "./toolchain.ts";

interface ModuleLocation {
  /** Dotted. A stem that is no identifier keeps its spelling, with `_` for any dot. */
  name: string;
  importRoot: ProjectPath;
}

const identifier: RegExp = /^[\p{ID_Start}_]\p{ID_Continue}*$/u;

/** The name under which the project imports a file, and the folder that must be on `sys.path` for that. */
export function locateModule(workspace: Workspace, file: ProjectPath): ModuleLocation {
  const importRoot = importRootOf(workspace, file);
  const parts = partsBetween(importRoot, file.replace(/\.pyw?$/, ""));
  if (parts.length > 1 && parts.at(-1) === "__init__") parts.pop();
  return { name: parts.map((part) => part.replaceAll(".", "_")).join("."), importRoot };
}

function importRootOf(workspace: Workspace, file: ProjectPath): ProjectPath {
  const folders = foldersAbove(file);
  const isPackage = (folder: ProjectPath): boolean =>
    folder !== "." && existsSync(join(workspace.original, folder, "__init__.py"));
  const outermost = folders.findLast(isPackage);
  const plain = posix.dirname(outermost ?? file);
  const declared = folders.find(
    (folder) => folders.indexOf(folder) >= folders.indexOf(plain) && pythonOf(workspace).importRoots.includes(folder),
  );
  if (declared === undefined || declared === plain) return plain;
  // Folders without `__init__.py` lie between: a namespace package, or only a place where scripts are kept.
  return declared !== "." || isImportedFromTheRoot(workspace, file, outermost) ? declared : plain;
}

/** The file's folder, then its parents, for as long as each could be part of a dotted name. */
function foldersAbove(file: ProjectPath): ProjectPath[] {
  const folder = posix.dirname(file);
  return folder !== "." && identifier.test(posix.basename(folder)) ? [folder, ...foldersAbove(folder)] : [folder];
}

function isImportedFromTheRoot(workspace: Workspace, file: ProjectPath, outermost: ProjectPath | undefined): boolean {
  const text = readIfPresent(join(workspace.original, file));
  const [top] = file.split("/");
  const depth = outermost === undefined ? 0 : partsBetween(posix.dirname(outermost), posix.dirname(file)).length;
  return importStatements(text).some(({ level, module }) => level > depth || (!level && module.split(".")[0] === top));
}

function partsBetween(folder: ProjectPath, path: ProjectPath): string[] {
  return (folder === "." ? path : path.slice(folder.length + 1)).split("/");
}
