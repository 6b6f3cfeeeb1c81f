import { posix } from "node:path";
import { lineage } from "../../../run/workspace/paths.ts";
import type { ProjectPath } from "../../types.ts";

interface ImportStatement {
  /** The number of leading dots. */
  level: number;
  module: string;
  names: string[];
}

const fromImport: RegExp = /from[ \t]+(\.*)[ \t]*([\p{ID_Continue}.]*)[ \t]+import\b[ \t]*(\([^)]*\)|[^\r\n;#]*)/gu;
const plainImport: RegExp = /import(?<=(?:^|[;:]|>>>)[ \t]*import)[ \t]+([^\r\n;#]+)/gm;

/**
 * Anything that reads like an import, even in a string or a file that does not parse. A whole project is
 * scanned this way, which a parser would make slow, and finding too much only runs a test too many.
 */
export function importStatements(source: string): ImportStatement[] {
  const text = source.replace(/^\ufeff/, "").replace(/\\\r?\n/g, " ");
  const from = [...text.matchAll(fromImport)].map(([, dots = "", module = "", names = ""]) => ({
    level: dots.length,
    module,
    names: listedNames(names),
  }));
  const plain = [...text.matchAll(plainImport)].flatMap(([, names = ""]) => listedNames(names));
  return [...from, ...plain.map((module) => ({ level: 0, module, names: [] }))];
}

/** Paths, without an ending, of the modules and packages that a file may load. Absolute names start from each root. */
export function importedPaths(
  file: ProjectPath,
  text: string,
  roots: ProjectPath[] = ["src", ...lineage(posix.dirname(file))],
): string[] {
  const paths = new Set<string>();
  for (const { level, module, names } of importStatements(text)) {
    for (const start of level ? [posix.join(file, "../".repeat(level), ".")] : roots) {
      let path = start;
      for (const part of module.split(".")) {
        path = below(path, part);
        paths.add(path);
      }
      for (const name of names) paths.add(below(path, name));
    }
  }
  return [...paths];
}

/** `posix.join` would take most of the time of a project's scan. */
function below(folder: string, name: string): string {
  return folder === "." ? name || "." : name ? `${folder}/${name}` : folder;
}

function listedNames(list: string): string[] {
  return list
    .replace(/#.*/g, "")
    .split(",")
    .flatMap((item) => /[\p{ID_Continue}.]+/u.exec(item)?.[0] ?? []);
}
