import { setImmediate } from "node:timers/promises";
import { readSource, readSources } from "../../languages/source.ts";
import { functionsIn } from "../../languages/syntax/walk.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { ProjectPath, Sources, Workspace } from "../../languages/types.ts";
import { likenessOf } from "../../rewrite/parts/twins.ts";
import { sortWishes } from "../../rewrite/select-rules.ts";
import { findSweep, namesFile } from "../wukong/model/sweep.ts";
import type { Batch, Run } from "./run.ts";

type Group = Pick<Batch, "files" | "wishes">;

const mostFiles: number = 4;

/** The batches of a run with a model. The files that a move or a new name concerns are one. */
export async function groupForModel({ manifest, master }: Run, files: ProjectPath[]): Promise<Group[]> {
  const { workspace, events } = master.stage;
  const { forRules, free } = sortWishes(manifest.options.rules);
  const read = (): Sources => readSources(workspace, files);
  const sweep = free.length > 0 && !manifest.options.only ? findSweep(free, read()) : undefined;
  for (const [path] of free.join(" ").matchAll(/[\w./-]+\.(?:py|[cm]?[jt]sx?)\b/g)) {
    const message = `--rules names ${path}, which is not in scope. To let the model write there, create it and name it too.`;
    if (!files.some((file) => namesFile(path, file))) events.emit({ type: "warning", message });
  }
  const rest = files.filter((file) => !sweep?.files.includes(file));
  const kin = rest.length > 1 ? await groupKin(workspace, rest) : rest.map((file) => [file]);
  if (!sweep) return kin.map((group) => ({ files: group }));
  const others = [...forRules, ...free.filter((wish) => !sweep.wishes.includes(wish))];
  return [
    { files: sweep.files, wishes: { across: sweep.wishes, others } },
    ...kin.map((group) => ({ files: group, wishes: { across: [], others } })),
  ];
}

/** Files that repeat a function go together, so that one may import it. */
async function groupKin(workspace: Workspace, files: ProjectPath[]): Promise<ProjectPath[][]> {
  const groups: ProjectPath[][] = [];
  const homes = new Map<string, ProjectPath[]>();
  for (const file of files) {
    const source = languageOf(file)?.parse(readSource(workspace, file));
    const keys = (source ? functionsIn(source.root) : []).flatMap(({ node }) => {
      const likeness = likenessOf(node);
      return likeness ? `${languageOf(file)?.name} ${likeness}` : [];
    });
    const group = keys.map((key) => homes.get(key)).find((home) => home && home.length < mostFiles) ?? [];
    if (group.push(file) === 1) groups.push(group);
    for (const key of keys) homes.set(key, group);
    // The parser's native trees are freed only when the event loop turns.
    await setImmediate();
  }
  return groups;
}
