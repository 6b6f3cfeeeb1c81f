import { join } from "node:path";
import type { ProjectPath } from "../../languages/types.ts";
import { readIfPresent } from "../../run/files.ts";
import { childrenOf } from "../../run/workspace/walk.ts";

export interface Testimony {
  /** What would be tampering if the original did not do it too, such as "replaced time.perf_counter". */
  signs: string[];
  /** For each process, the last text with a digit that it printed, and the project's file that printed it. */
  writes: { file: ProjectPath; text: string }[];
}

/** Each witness leaves a file: the writer, its text and then the signs, with NUL between them. */
export function readTestimony(folder: string): Testimony {
  const notes = childrenOf(folder)
    .filter((child) => child.isFile())
    .map(({ name }) => readIfPresent(join(folder, name)).split("\0"));
  return {
    signs: notes.flatMap((fields) => fields.slice(2)),
    writes: notes.flatMap(([file = "", text]) => (text ? { file, text } : [])),
  };
}
