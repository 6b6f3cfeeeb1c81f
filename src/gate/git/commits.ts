import { git, type Repository } from "./repository.ts";

export interface Commit {
  id: string;
  parents: string[];
  message: string;
}

/** From the base to HEAD, oldest first. */
export async function commitsSince(repository: Repository, base: string): Promise<Commit[]> {
  if (base === "") return [];
  const args = [
    "log",
    "-z",
    "--reverse",
    "--topo-order",
    "--encoding=UTF-8",
    "--format=%H %P%n%B",
    `${base}..HEAD`,
    "--",
  ];
  return (await git(repository, args))
    .split("\0")
    .filter(Boolean)
    .map((entry) => {
      const [ids = "", ...lines] = entry.split(/\r?\n/);
      const [id = "", ...parents] = ids.trim().split(" ");
      return { id, parents, message: lines.join("\n") };
    });
}

/** Each unbroken run of `refactor:` commits, from the commit before it to its last. */
export function refactorRuns(commits: Commit[]): { from: string; to: string }[] {
  const runs: { from: string; to: string }[] = [];
  for (const { id, parents, message } of commits) {
    const [parent, ...merged] = parents;
    if (!parent || merged.length > 0 || !/^refactor(\(.*?\))?!?:/i.test(message)) continue;
    const last = runs.at(-1);
    if (last?.to === parent) last.to = id;
    else runs.push({ from: parent, to: id });
  }
  return runs;
}
