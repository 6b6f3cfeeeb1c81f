import { UsageError } from "../../run/errors.ts";
import { nearest } from "../../run/nearest.ts";
import type { GateOptions } from "../options.ts";
import type { GateFacts } from "../types.ts";
import { askGit, git, type Repository } from "./repository.ts";

const deepen: string =
  "Fetch the history with `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`, or set `fetch-depth: 0` in GitHub Actions and `GIT_DEPTH: 0` in GitLab.";

/** Where HEAD left the base. Before a repository's first commit, `commit` is empty. */
export async function findBase(repository: Repository, { base, staged }: GateOptions): Promise<GateFacts["base"]> {
  const ref = base ?? (staged ? "HEAD" : "");
  if (ref === "") {
    throw new UsageError(
      "Name the branch to compare with, as in: xiyou gate --base main\nOr check the index: --staged",
    );
  }
  const commitOf = (name: string): Promise<string | undefined> =>
    askGit(repository, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]);
  const [tip, head] = await Promise.all([commitOf(ref), commitOf("HEAD")]);
  if (!head && ref === "HEAD") return { ref, commit: "" };
  // `^main` resolves too, to a commit with a caret before it.
  const isCommit = tip !== undefined && /^\w+$/.test(tip);
  const commit = isCommit && head && (tip === head ? tip : await askGit(repository, ["merge-base", tip, head]));
  if (commit) return { ref, commit };

  const problem = isCommit
    ? `"${ref}" and HEAD have no commit in common`
    : `No branch, tag or commit is called "${ref}"`;
  if ((await askGit(repository, ["rev-parse", "--is-shallow-repository"])) === "true") {
    throw new UsageError(`${problem} in this shallow clone. ${deepen}`);
  }
  if (isCommit) throw new UsageError(`${problem}. Give --base the branch that this one was started from.`);
  throw new UsageError(`${problem}. ${await wayToRef(repository, ref)}`);
}

async function wayToRef(repository: Repository, ref: string): Promise<string> {
  const names = (await git(repository, ["for-each-ref", "--format=%(refname:short)"])).split("\n").filter(Boolean);
  const [likely] = [...names.filter((name) => name.endsWith(`/${ref}`)), ...nearest(ref, names)];
  const fetch = "Fetch it with `git fetch origin`, or choose one from `git branch --all`.";
  return likely ? `Did you mean ${likely}? ${fetch}` : fetch;
}
