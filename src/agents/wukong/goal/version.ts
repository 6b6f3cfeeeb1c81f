import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isSecretFile } from "../../../../sandbox/secrets.ts";
import type { Changes } from "../../../goal/types.ts";
import { listSnapshot } from "../../../judge/copy.ts";
import { decodeSource } from "../../../languages/source.ts";
import type { ProjectPath } from "../../../languages/types.ts";
import { UsageError } from "../../../run/errors.ts";
import type { Stage } from "../../agent.ts";
import { vaultOf } from "../../models/vault.ts";
import { mostFileBytes } from "./trespass.ts";

/** The project with some changes made, as far as a model may know it. */
export interface Version {
  original: string;
  changes: Changes;
  /** Less those that hold secrets. */
  files: Set<ProjectPath>;
  /** Undefined for what is no plain text file. */
  textOf(file: ProjectPath): string | undefined;
  hide(text: string): string;
}

export function openVersion(stage: Stage, changes: Changes): Version {
  const { original } = stage.workspace;
  const all = [...listSnapshot(original).files, ...Object.keys(changes)];
  const files = new Set(all.filter((file) => changes[file] !== null && !isSecretFile(file)).sort());
  return {
    original,
    changes,
    files,
    textOf: (file) => (files.has(file) ? (changes[file] ?? plainText(original, file)) : undefined),
    hide: (text) => vaultOf(stage).hide(text),
  };
}

export function plainText(folder: string, file: ProjectPath): string | undefined {
  const path = join(folder, file);
  const stats = existsSync(path) ? lstatSync(path) : undefined;
  if (!stats?.isFile() || stats.size > mostFileBytes) return undefined;
  const bytes = readFileSync(path);
  try {
    return bytes.includes(0) ? undefined : decodeSource(file, bytes);
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}
