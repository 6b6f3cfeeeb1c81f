import { join, relative, resolve } from "node:path";
import type { ProjectPath } from "../languages/types.ts";
import { type ProjectConfig, parseConfig, withConfig } from "../run/config.ts";
import { UsageError } from "../run/errors.ts";
import { realPath } from "../run/files.ts";
import { resultPath } from "../run/runs.ts";
import { userText } from "../run/user-text.ts";
import { someOf } from "../run/words.ts";
import { findBase } from "./git/base.ts";
import { type Commit, commitsSince, refactorRuns } from "./git/commits.ts";
import { readBlobs } from "./git/contents.ts";
import { openRepository, type Repository } from "./git/repository.ts";
import { changedPaths, uncommitted, type Version, versionAt } from "./git/versions.ts";
import type { GateOptions } from "./options.ts";
import type { Policy } from "./policy.ts";
import type { GateFacts } from "./types.ts";

/** Two versions to compare. */
export interface Span {
  before: Version;
  after: Version;
}

/** All that git says about a change, and the settings that the base gives the gate. */
export interface Survey extends Span {
  repository: Repository;
  base: GateFacts["base"];
  disk: Version;
  changed: ProjectPath[];
  /** What must keep its behaviour: the whole change, or each run of `refactor:` commits. */
  spans: Span[];
  commits: Commit[];
  config: ProjectConfig;
  policy: Policy;
  options: GateOptions;
}

export const policyFile: ProjectPath = "xiyou.yaml";

export async function survey(asked: GateOptions): Promise<Survey> {
  if (asked.staged && asked.refactorOnly) {
    throw new UsageError("--refactor-only reads commit subjects, and the index has none. Leave it or --staged out.");
  }
  const repository = await openRepository(asked.cwd);
  const [base, { index, disk, conflicts }] = await Promise.all([findBase(repository, asked), uncommitted(repository)]);
  if (asked.staged && conflicts.length > 0) {
    throw new UsageError(
      `The index has conflicts in ${someOf([...new Set(conflicts)])}. Resolve and \`git add\` them.`,
    );
  }
  const [before, commits] = await Promise.all([
    versionAt(repository, base.commit),
    commitsSince(repository, base.commit),
  ]);
  // Left from an earlier run, the gate's own reports are no part of the change.
  for (const path of writtenByGate(asked).map((each) => relative(repository.root, each))) {
    if (!index.has(path) && !before.has(path)) disk.delete(path);
  }
  const after = asked.staged ? index : disk;
  const spans: Span[] = asked.refactorOnly ? [] : [{ before, after }];
  for (const { from, to } of asked.refactorOnly ? refactorRuns(commits) : []) {
    spans.push({ before: await versionAt(repository, from), after: await versionAt(repository, to) });
  }
  const config = await configOf(repository, before, `${policyFile} in ${base.ref}`);
  const [options, policy] = [withConfig(asked, config), config.gate ?? {}];
  const changed = changedPaths(before, after);
  return { repository, base, before, after, disk, changed, spans, commits, config, policy, options };
}

export function writtenByGate({ outputs = [], workDir, cwd }: GateOptions): string[] {
  const ofTheRun = workDir === undefined ? [] : [resultPath(workDir), join(workDir, "events.jsonl")];
  return [...outputs, ...ofTheRun].map((path) => realPath(resolve(cwd, path)));
}

async function configOf(repository: Repository, version: Version, name: string): Promise<ProjectConfig> {
  const id = version.get(policyFile)?.id;
  const bytes = id && (await readBlobs(repository, [id])).get(id);
  return bytes ? parseConfig(userText(bytes, name), name) : {};
}
