import { execFile } from "node:child_process";
import { resolve } from "node:path";
import { UsageError } from "../../run/errors.ts";
import { withoutKeys } from "../../run/keys.ts";
import { isWithin, realPathIfPresent } from "../../run/workspace/paths.ts";

export interface Repository {
  /** The real path of the top level. */
  root: string;
  env: NodeJS.ProcessEnv;
}

class GitError extends UsageError {}

/** The repository around a folder. A commit hook's index counts, if the hook is this repository's. */
export async function openRepository(cwd: string): Promise<Repository> {
  // Given GIT_DIR alone, as a hook in a linked worktree is, git would take any folder for the top level.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, GIT_COMMON_DIR, GIT_PREFIX, ...rest } = withoutKeys();
  const isNamed = GIT_DIR && GIT_WORK_TREE && isWithin(resolve(GIT_WORK_TREE), resolve(cwd));
  const named = isNamed ? { GIT_DIR: resolve(GIT_DIR), GIT_WORK_TREE: resolve(GIT_WORK_TREE) } : {};
  const env = { ...rest, ...named, GIT_OPTIONAL_LOCKS: "0", GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" };
  if (!realPathIfPresent(cwd)) throw new UsageError(`${cwd} does not exist.`);
  const answer = await git({ root: cwd, env }, ["rev-parse", "--show-toplevel", "--absolute-git-dir"]).catch(
    (error: Error) => {
      if (!/not a git repository|must be run in a work tree/.test(error.message)) throw error;
      throw new UsageError(
        `${cwd} is not in a git repository. Run the gate in a clone (or after \`git init\` and a commit), or compare two folders with: xiyou verify BEFORE AFTER`,
      );
    },
  );
  const [top = cwd, gitFolder = ""] = answer.split("\n");
  const root = realPathIfPresent(top) ?? top;
  const index = GIT_INDEX_FILE && realPathIfPresent(resolve(root, GIT_INDEX_FILE));
  const own = realPathIfPresent(gitFolder) ?? gitFolder;
  const isOwn = index && (isWithin(own, index) || (!GIT_DIR && !index.includes("/.git/")));
  return { root, env: isOwn ? { ...env, GIT_INDEX_FILE: index } : env };
}

export async function git(repository: Repository, args: string[], input?: string): Promise<string> {
  return (await gitBytes(repository, args, input)).toString();
}

/** Give it only commands that read: `git diff` and `git status` would refresh the index. */
export function gitBytes({ root, env }: Repository, args: string[], input: string = ""): Promise<Buffer> {
  // A repository's own configuration can name a program as its file monitor.
  const command = ["-c", "core.fsmonitor=", "-c", "log.showSignature=false", ...args];
  return new Promise((done, fail) => {
    const options = { cwd: root, env, encoding: "buffer", maxBuffer: Number.POSITIVE_INFINITY } as const;
    const child = execFile("git", command, options, (error, stdout, stderr) => {
      if (!error) done(stdout);
      else if (error.code === "ENOENT") fail(new UsageError("The gate needs git. Install it, and put it on PATH."));
      else fail(new GitError(`git ${args[0]} failed: ${stderr.toString().trim() || error.message}`));
    });
    child.stdin?.on("error", () => {}).end(input);
  });
}

/** The answer, or undefined where git has none. */
export function askGit(repository: Repository, args: string[]): Promise<string | undefined> {
  return git(repository, args).then(
    (answer) => answer.trim(),
    (error) => (error instanceof GitError ? undefined : Promise.reject(error)),
  );
}
