import { existsSync, statSync } from "node:fs";
import type { ModelSettings } from "../agents/models/choice.ts";
import type { Answers } from "../goal/clarify-terms.ts";
import type { GoalOptions, Question } from "../goal/types.ts";
import type { ProjectPath } from "../languages/types.ts";
import type { SkillRunOptions } from "../skills/types.ts";
import { UsageError } from "./errors.ts";
import { readJson, writeAtomically } from "./files.ts";
import { refuseNewerRun } from "./formats.ts";
import type { RefactorOptions } from "./options.ts";
import { manifestPath } from "./runs.ts";
import { hashFiles } from "./workspace/index.ts";

/** What a run was asked to do, once checked. With the checkpoints, it is all that `resume` needs. */
interface Request<Workflow, Options> {
  formatVersion: 1;
  workflow: Workflow;
  id: string;
  startedAt: string;
  root: string;
  workDir: string;
  options: Options;
  /** The models that the run began with, by name. */
  models?: ModelSettings;
  /** By file that the run depends on, the SHA-256 that it started from. */
  hashes: Record<ProjectPath, string>;
}

export interface Manifest extends Request<"refactor", RefactorOptions> {
  rules: string[];
  /** The files in scope that cannot be read, and why. */
  skipped: Record<ProjectPath, string>;
}

export interface GoalManifest<Options extends GoalOptions = GoalOptions>
  extends Request<"develop" | "optimize", Options> {
  /** The source files that the toolchains are set up for. */
  files: ProjectPath[];
  answers: Answers;
  /** Those that the agreement file held when it was last read. */
  filed: Answers;
  /** The question that the run waits at. */
  question?: Question;
  /** The id of the agreement, once Clarify has ended. */
  agreed?: string;
}

export interface SkillManifest extends Request<"skill", SkillRunOptions> {
  /** By phase, how many versions it had when the run began. */
  versionsBefore: Record<string, number>;
}

export type AnyManifest = Manifest | GoalManifest | SkillManifest;

export const resumable: string[] = ["refactor", "develop", "optimize", "skill"] satisfies AnyManifest["workflow"][];

export function saveManifest(manifest: AnyManifest): Promise<void> {
  const { workDir } = manifest;
  return writeAtomically(manifestPath(workDir), JSON.stringify({ ...manifest, inode: statSync(workDir).ino }));
}

export async function loadManifest(workDir: string): Promise<AnyManifest> {
  refuseNewerRun(workDir);
  const path = manifestPath(workDir);
  const manifest = existsSync(path) ? await readJson<AnyManifest & { inode: number }>(path) : undefined;
  if (manifest?.formatVersion !== 1 || !resumable.includes(manifest.workflow)) {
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

/** The files of the project that are no longer as the run found them. */
export function changedFiles({ root, hashes }: AnyManifest): ProjectPath[] {
  const now = hashFiles(root, Object.keys(hashes));
  return Object.keys(hashes).filter((file) => now[file] !== hashes[file]);
}
