import { existsSync, statSync } from "node:fs";
import type { ModelSettings } from "../agents/models/choice.ts";
import type { ProjectPath } from "../languages/types.ts";
import { UsageError } from "./errors.ts";
import { readJson, writeAtomically } from "./files.ts";
import type { RefactorOptions } from "./options.ts";
import { manifestPath } from "./runs.ts";

/** What a refactor was asked to do, once checked. With the checkpoints, it is all that `resume` needs. */
export interface Manifest {
  formatVersion: 1;
  workflow: "refactor";
  id: string;
  startedAt: string;
  root: string;
  workDir: string;
  options: RefactorOptions;
  /** The models that the run began with, by name. */
  models?: ModelSettings;
  rules: string[];
  /** By file in scope, the SHA-256 that the run started from. */
  hashes: Record<ProjectPath, string>;
  /** The files in scope that cannot be read, and why. */
  skipped: Record<ProjectPath, string>;
}

export function saveManifest(manifest: Manifest): Promise<void> {
  const { workDir } = manifest;
  return writeAtomically(manifestPath(workDir), JSON.stringify({ ...manifest, inode: statSync(workDir).ino }));
}

export async function loadManifest(workDir: string): Promise<Manifest> {
  const path = manifestPath(workDir);
  const manifest = existsSync(path) ? await readJson<Manifest & { inode: number }>(path) : undefined;
  if (manifest?.formatVersion !== 1 || manifest.workflow !== "refactor") {
    throw new UsageError(`${workDir} holds no run that this xiyou can resume. Start a new one.`);
  }
  // A work folder that came with a clone must not be able to name an agent or a model, or widen the sandbox.
  const { agentCommand, python, env, allowRead, allowNetwork, sandbox } = manifest.options;
  const grantsRights = [manifest.models, agentCommand, python, env, allowRead, allowNetwork, sandbox === false].some(
    Boolean,
  );
  if (manifest.workDir !== workDir || (grantsRights && manifest.inode !== statSync(workDir).ino)) {
    throw new UsageError(`The run in ${workDir} was moved or copied there, so it cannot be resumed. Start a new one.`);
  }
  return manifest;
}
