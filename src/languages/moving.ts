import type { ProjectPath } from "./types.ts";

/** The new version of a project. */
export interface NewVersion {
  /** The source files that callers run. */
  sources: ProjectPath[];
  has(file: ProjectPath): boolean;
  /** Empty for a file that is not there. */
  text(file: ProjectPath): string;
}

export interface Rename {
  from: ProjectPath;
  to: ProjectPath;
}

/** What it takes to follow code from one file to another. All of it works on text, and needs no toolchain. */
export interface MovingRules {
  /** The text as it must read at the new path to import what it did. `all` are the change's renames. */
  rebased(text: string, rename: Rename, all: Rename[], project: NewVersion): string;
  /** A module for the old path that stands for the one at the new. Null if the old name leads there already. */
  forwarder(text: string, rename: Rename, project: NewVersion): string | null;
  /** Whether something in the new version would load the old path, and fail. */
  isMissed(rename: Rename, project: NewVersion): boolean;
  /** Whether the project offers the file, or this name of it, to callers that cannot be updated with it. */
  isPublished(file: ProjectPath, project: NewVersion, name?: string): boolean;
  /** The names that a module defines and that others can import. */
  defined(text: string): string[];
  /** Whether a name may be had from the module, be it defined there or passed on. */
  offers(text: string, name: string): boolean;
  /** Whether something in the new version may still take the name from the file. */
  isTakenFrom(file: ProjectPath, name: string, project: NewVersion, home: ProjectPath): boolean;
  /** Lines for a module's end that pass on each name from its new home. */
  bridge(file: ProjectPath, text: string, homes: [name: string, home: ProjectPath][], project: NewVersion): string;
}

/** A name in the lines of a bridge, which are no part of the change. */
export const BRIDGE: string = "xiyou_home";

/** A version whose files are not yet sorted into sources and the rest. */
export type Files = Omit<NewVersion, "sources">;
