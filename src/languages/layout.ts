import { isSecretFile } from "../../sandbox/secrets.ts";
import { javascriptLayout } from "./javascript/layout.ts";
import { isJavaScript } from "./javascript/toolchain.ts";
import type { Files, MovingRules, NewVersion } from "./moving.ts";
import { otherLayout } from "./other/layout.ts";
import { pythonLayout } from "./python/layout.ts";
import type { Range } from "./syntax/tree.ts";
import type { LanguageName, ProjectPath, Sources } from "./types.ts";

/** How a language keeps its code in files. Needs neither a toolchain nor a parser. */
export interface Layout {
  isSource(file: ProjectPath): boolean;
  isTestCode(file: ProjectPath): boolean;
  /** Whether a folder stands for the file at this path within it: code written by hand, and no test or tool's setting. */
  isProductCode(folder: string, path: string): boolean;
  /** What sets up the project's tools, by its path within a folder that may be the project's top. */
  isTooling(path: string, isAtTop: boolean): boolean;
  /** Whether a change to this file, which is no source, cannot change what the code does. */
  isInert(file: ProjectPath, versions: () => string[]): boolean;
  /** Whether an added file runs, or is loaded, for code that was there before and has not changed. */
  affectsOld(file: ProjectPath, text: string, old: ProjectPath[]): boolean;
  /** Whether the project's test runner would pick up a copy of the file, even from a run's own folder. */
  isFoundAnywhere?(file: ProjectPath): boolean;
  /** Whether a link to the file loads as a copy of it would. */
  mayBeLinked?(file: ProjectPath): boolean;
  /** For each line, from 0, the whole statement or header that it is a part of. */
  logicalLines(text: string): Range[];
  /** Where a file may name an encoding other than UTF-8. */
  declaredEncoding?(text: string): string;
  /** Absent where xiyou cannot follow imports. */
  modules?: ModuleRules;
}

export interface ModuleRules {
  /** The path by which a file is imported. */
  pathOf(file: ProjectPath): string;
  /** Tells whether any of these sources may import a file. */
  importedBy(sources: Sources): (file: ProjectPath) => boolean;
  /** Whether callers outside the folder may import the file at this path within it. */
  isPublic(path: string): boolean;
  /** Whether a file that is named or placed like a test or a tool is there for callers all the same. */
  isOffered(file: ProjectPath, project: Files): boolean;
  /** Whether an added file takes the place of a module from outside the project, which the old version imports. */
  hidesImport?(file: ProjectPath, old: NewVersion): boolean;
  /** Whether code in the file's package imports modules by a name that it works out. */
  mayBeLoadedByName?(file: ProjectPath, project: NewVersion): boolean;
  /** The names that a module defines, and that a star import takes from it. */
  starNames(text: string): string[];
  /** The modules, as `pathOf` spells them, that a file may take with a star. */
  starPaths(file: ProjectPath, text: string): string[];
  moving: MovingRules;
  /** Stands in for a module that is gone: a candidate can replace files, but not remove them. */
  removed: string;
  /** Whether the name of a removed file can still be imported, from a file of another kind. */
  livesOn(file: ProjectPath, present: ProjectPath[]): boolean;
}

export const layouts: Record<LanguageName, Layout> = {
  python: pythonLayout,
  javascript: javascriptLayout,
  other: otherLayout,
};

export function languageNameOf(file: ProjectPath): LanguageName {
  return file.endsWith(".py") ? "python" : isJavaScript(file) ? "javascript" : "other";
}

export function layoutOf(file: ProjectPath): Layout {
  return layouts[languageNameOf(file)];
}

export function isSourceFile(file: ProjectPath): boolean {
  return layoutOf(file).isSource(file) && !isSecretFile(file);
}
