import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { layoutOf } from "../languages/layout.ts";
import type { ProjectPath } from "../languages/types.ts";
import { UsageError } from "../run/errors.ts";
import { pathWithin, realPath, sha256 } from "../run/files.ts";
import { isWithin } from "../run/workspace/paths.ts";
import { ignoreRules } from "../run/workspace/walk.ts";
import type { Survey } from "./survey.ts";

/** Which of the changed files this run answers for. Given its old path, a file cannot escape by being renamed. */
export interface Scope {
  isIgnored(file: ProjectPath, from?: ProjectPath): boolean;
  isOwn(file: ProjectPath, from?: ProjectPath): boolean;
}

export function scopeOf({ repository, options, policy, changed }: Survey): Scope {
  const { shard: { index, count } = { index: 1, count: 1 }, paths = [], cwd } = options;
  const patterns = ignoreRules(policy.ignore ?? []);
  const folders = paths.map((path) => {
    const folder = pathWithin(repository.root, realPath(resolve(cwd, path)));
    if (folder === undefined) throw new UsageError(`${path} lies outside the repository ${repository.root}.`);
    if (!existsSync(resolve(cwd, path)) && !changed.some((file) => isWithin(folder, file))) {
      throw new UsageError(`${path} does not exist. Check its spelling, and that it leads from ${cwd}.`);
    }
    return folder;
  });
  return {
    isIgnored: (file, from = file) => patterns.ignores(file) && patterns.ignores(from),
    // By its path alone, a file stays in its shard whatever else changes.
    isOwn: (file, from = file) =>
      Number.parseInt(sha256(file).slice(0, 8), 16) % count === index - 1 &&
      (folders.length === 0 || folders.some((folder) => isWithin(folder, file) || isWithin(folder, from))),
  };
}

const amongTests: RegExp = /(^|\/)(tests?|__tests__|__snapshots__|__mocks__|testdata)\//;
const setsUpTests: RegExp =
  /(^|\/)(conftest\.py|\.?pytest\.(ini|toml)|(jest|vitest)\.(config|setup|workspace)\.\w+|\.mocharc\.\w+)$/;

/** A test, its data or its runner's settings. */
export function belongsToTests(file: ProjectPath): boolean {
  return layoutOf(file).isTestCode(file) || amongTests.test(file) || isTestSetting(file);
}

export function isTestSetting(file: ProjectPath): boolean {
  return setsUpTests.test(file);
}
