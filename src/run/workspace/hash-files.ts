import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { ProjectPath } from "../../languages/types.ts";
import { sha256 } from "../files.ts";

export type Hashes = Record<ProjectPath, string>;

/** The SHA-256 of each file, in hex; "missing" where there is no file to read. */
export function hashFiles(root: string, files: ProjectPath[]): Hashes {
  return Object.fromEntries(files.map((file) => [file, hashFile(join(root, file))]));
}

function hashFile(path: string): string {
  try {
    // Reading a pipe that was put in a file's place would never end.
    return statSync(path).isFile() ? sha256(readFileSync(path)) : "missing";
  } catch {
    return "missing";
  }
}
