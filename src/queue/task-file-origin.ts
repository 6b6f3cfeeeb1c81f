import { resolve } from "node:path";
import { askGit, git, openRepository, type Repository } from "../gate/git/repository.ts";
import { isSourceFile } from "../languages/layout.ts";
import { UsageError } from "../run/errors.ts";
import { someOf } from "../run/words.ts";
import { isGitTop } from "../run/workspace/find-root.ts";
import { isWithin } from "../run/workspace/paths.ts";
import type { Site } from "./task-file-work.ts";
import type { NewTask } from "./types.ts";

/** Names the repository and commit from which a worker on any machine gets each task's code. */
export async function withOrigin(tasks: NewTask[], { root, warn }: Site): Promise<NewTask[]> {
  const local = tasks.filter((task) => !task.repository || !task.commit);
  if (local.length === 0) return tasks;
  const stray = local.find((task) => task.repository);
  if (stray) throw new UsageError(`Task "${stray.task_id}": commit: it is missing, and the task names a repository.`);
  const repository = isGitTop(root) ? await openRepository(root) : undefined;
  const commit = repository && (await askGit(repository, ["rev-parse", "--verify", "-q", "HEAD"]));
  if (!repository || !commit)
    throw new UsageError(
      `The workers of a shared queue get the code from git, and ${root} has no commit. Commit the project, then add the tasks again.`,
    );

  await checkCommitted(
    repository,
    local.filter((task) => !task.commit),
    warn,
  );
  const remotes = (await askGit(repository, ["remote"]))?.split("\n").filter(Boolean) ?? [];
  const remote = remotes.includes("origin") ? "origin" : remotes[0];
  const url = remote && (await askGit(repository, ["config", "--get", `remote.${remote}.url`]));
  const isPushed = url && (await askGit(repository, ["branch", "-r", "--contains", commit, "--list", `${remote}/*`]));
  if (!url) warn(`This repository has no remote, so only workers that can read ${root} can run these tasks.`);
  else if (!isPushed)
    warn(`Commit ${commit.slice(0, 12)} is not on ${remote} yet. Push it, so that workers can fetch it.`);
  const origin = url ? withoutCredentials(url.startsWith(".") ? resolve(root, url) : url) : root;
  return tasks.map((task) => ({ repository: origin, commit, ...task }));
}

async function checkCommitted(repository: Repository, tasks: NewTask[], warn: Site["warn"]): Promise<void> {
  const status = await git(repository, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
  const lines = status.split("\0").filter(Boolean);
  for (const { task_id, files } of tasks) {
    const stale = lines.filter((line) => {
      const path = line.slice(3);
      // Under a folder, a new file may be a task file or a note.
      return files.some(
        (file) => file === path || (isWithin(file, path) && (!line.startsWith("??") || isSourceFile(path))),
      );
    });
    if (stale.length > 0)
      throw new UsageError(
        `Task "${task_id}" works on files that are not committed: ${someOf(stale.map((line) => line.slice(3)))}. Workers get the last commit, so commit them first.`,
      );
  }
  const changed = lines
    .filter((line) => !line.startsWith("??") || isSourceFile(line.slice(3)))
    .map((line) => line.slice(3));
  if (changed.length > 0) warn(`Workers get the last commit, without your changes to ${someOf(changed)}.`);
}

/** A token may stand as a URL's user, password or query. Only ssh needs the user. */
export function withoutCredentials(address: string): string {
  if (!address.includes("://")) return address;
  return address
    .replace(/^([\w+.-]+:\/\/)([^/]*)@/, (_, scheme: string, login: string) =>
      scheme.includes("ssh") ? `${scheme}${login.split(":")[0]}@` : scheme,
    )
    .replace(/[?#].*/s, "");
}
