import { setImmediate } from "node:timers/promises";
import { readSource } from "../../languages/source.ts";
import { functionsIn } from "../../languages/syntax/walk.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { ProjectPath, Workspace } from "../../languages/types.ts";
import { likenessOf } from "../../rewrite/parts/twins.ts";

const mostFiles: number = 4;

/** The batches of a run with a model: files that repeat a function go together, so that one may import it. */
export async function groupKin(workspace: Workspace, files: ProjectPath[]): Promise<ProjectPath[][]> {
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
