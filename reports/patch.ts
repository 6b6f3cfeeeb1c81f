import { formatPatch, type StructuredPatch, structuredPatch } from "diff";
import type { ProjectPath } from "../src/languages/types.ts";

export interface PatchedFile {
  path: ProjectPath;
  /** Undefined where the file does not exist. */
  before?: Uint8Array;
  after?: Uint8Array;
}

/** changes.patch, for `git apply`. Empty when no file changed. */
export function makePatch(files: PatchedFile[]): Uint8Array {
  // Latin-1 maps each byte to one character and back, so any encoding passes through untouched.
  const text = (bytes: Uint8Array = new Uint8Array()): string => Buffer.from(bytes).toString("latin1");
  const patches = files
    .map(
      ({ path, before, after }): StructuredPatch => ({
        ...compare(path, text(before), text(after)),
        ...(!before && { isCreate: true, oldFileName: "/dev/null" }),
        ...(!after && { isDelete: true, newFileName: "/dev/null" }),
      }),
    )
    .filter(({ hunks, isCreate, isDelete }) => hunks.length > 0 || isCreate || isDelete);
  return Buffer.from(patches.map((patch) => formatPatch(patch)).join(""), "latin1");
}

export function compare(path: ProjectPath, before: string, after: string): StructuredPatch {
  const patch = structuredPatch(`a/${path}`, `b/${path}`, before, after, undefined, undefined, { context: 3 });
  return { ...patch, isGit: true };
}

/** The file that one part of changes.patch is about. */
export function fileOf({ isDelete, oldFileName, newFileName }: StructuredPatch): ProjectPath {
  return (isDelete ? oldFileName : newFileName)?.slice("a/".length) ?? "";
}
