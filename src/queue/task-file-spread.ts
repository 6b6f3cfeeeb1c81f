import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { findTargets } from "../agents/tangseng/validate.ts";
import type { ProjectPath } from "../languages/types.ts";
import { EventLog } from "../run/events.ts";
import type { RefactorOptions } from "../run/options.ts";
import { someOf } from "../run/words.ts";
import { type Adding, freshId, taskDefaults } from "./task-file.ts";
import { withOrigin } from "./task-file-origin.ts";
import type { NewTask } from "./types.ts";

type Spread = Pick<
  RefactorOptions,
  "cwd" | "paths" | "flow" | "rules" | "maxRetries" | "budget" | "seed" | "testFramework" | "testCommand"
>;

/** Below this size, starting a run costs more than the module does. */
const groupBytes: number = 4000;
const groupFiles: number = 5;

/** A refactor as one task for each module or small group. The biggest come first, so that workers end together. */
export async function spreadRefactor(
  { cwd, paths, flow = "simple", budget, ...options }: Spread,
  { url, warn = () => {} }: Adding = {},
): Promise<{ root: string; tasks: NewTask[] }> {
  const events = new EventLog((event) => event.type === "notice" && warn(event.message));
  const { root, files } = await findTargets(paths, cwd, "refactor", events);
  const groups = grouped(root, files);
  const batch = freshId("refactor");
  const tasks = groups.map(
    (group, index): NewTask => ({
      ...taskDefaults,
      task_id: `${batch}-${String(index + 1).padStart(String(groups.length).length, "0")}`,
      title: `Refactor ${someOf(group)}`,
      description: "",
      flow,
      depends_on: [],
      workflow: "refactor",
      options: { ...options, ...(budget && { budget: `${budget}ms` }), paths: group },
      files: group,
      approval: [],
    }),
  );
  return { root, tasks: url ? await withOrigin(tasks, { cwd, root, warn }) : tasks };
}

function grouped(root: string, files: ProjectPath[]): ProjectPath[][] {
  const groups: { files: ProjectPath[]; bytes: number }[] = [];
  const open = new Map<string, (typeof groups)[number]>();
  for (const file of files) {
    const bytes = statSync(join(root, file)).size;
    let group = open.get(dirname(file));
    if (!group || group.bytes + bytes > groupBytes || group.files.length === groupFiles) {
      group = { files: [], bytes: 0 };
      groups.push(group);
      if (bytes < groupBytes) open.set(dirname(file), group);
    }
    group.files.push(file);
    group.bytes += bytes;
  }
  return groups.sort((a, b) => b.bytes - a.bytes).map((group) => group.files);
}
