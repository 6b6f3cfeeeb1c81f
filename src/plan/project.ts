import { readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { isSourceFile, layoutOf } from "../languages/layout.ts";
import type { ProjectPath } from "../languages/types.ts";
import { maxEntries, tooMany } from "../run/workspace/list-files.ts";
import { walk } from "../run/workspace/walk.ts";

const largestFile: number = 2 * 1024 * 1024;

/** A project as plain text. Nothing is parsed or run, and a file is read at most once. */
export class Project {
  readonly files: ProjectPath[];
  /** Without the tests. */
  readonly sources: ProjectPath[];
  private readonly texts = new Map<ProjectPath, string>();

  constructor(readonly root: string) {
    const entries = walk(root, { under: ".", maxEntries });
    if (!entries) throw tooMany(root);
    this.files = entries.flatMap(({ path, ignored, link }) => (ignored || link ? [] : path)).sort();
    this.sources = this.files.filter((file) => isSourceFile(file) && !layoutOf(file).isTestCode(file));
  }

  /** Empty for a file that is huge or cannot be read. */
  text(file: ProjectPath): string {
    const text = this.texts.get(file) ?? read(join(this.root, file));
    this.texts.set(file, text);
    return text;
  }

  /** The other sources with an import that names one of these modules. */
  importersOf(files: ProjectPath[]): ProjectPath[] {
    const own = new Set(files);
    const modules = new Set(files.filter(isSourceFile).map(moduleName));
    if (modules.size === 0) return [];
    const importsOne = (line: string): boolean => line.split(/[^\w-]+/).some((word) => modules.has(word));
    return this.sources.filter((file) => !own.has(file) && this.text(file).match(importLine)?.some(importsOne));
  }
}

const importLine: RegExp = /\b(?:from ["'][^"'\n]+|require\([^)\n]+)|^[ \t]*(?:from|import|use|#include) [^{\n]*/gm;

export function moduleName(file: ProjectPath): string {
  const { name, dir } = posix.parse(file);
  return ["index", "__init__", "mod"].includes(name) && dir ? posix.basename(dir) : name;
}

function read(path: string): string {
  try {
    return statSync(path).size > largestFile ? "" : readFileSync(path, "utf8");
  } catch {
    return "";
  }
}
