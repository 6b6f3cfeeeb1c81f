import { randomBytes } from "node:crypto";
import { isRecord } from "../run/collections.ts";
import { UsageError } from "../run/errors.ts";
import { findRoot } from "../run/workspace/find-root.ts";
import { type Entry, readEntry } from "./task-file-entry.ts";
import { withOrigin, withoutCredentials } from "./task-file-origin.ts";
import { parseTaskFile } from "./task-file-parse.ts";
import { type Site, workOf } from "./task-file-work.ts";
import type { NewTask } from "./types.ts";

export interface Adding {
  /** The URL of a shared queue, whose tasks record their repository and commit. */
  url?: string;
  warn?(message: string): void;
}

export const taskDefaults = { priority: "P2", max_retries: 2, time_limit: 3_600_000 } as const;

const mostTasks: number = 50_000;
const mostDepth: number = 10;

/** The tasks in JSON or YAML files, each before its subtasks. An error names the file, the task and the key. */
export async function readTaskFiles(paths: string[], cwd: string, adding: Adding = {}): Promise<NewTask[]> {
  const written: Written[] = [];
  for (const path of new Set(paths))
    for (const [index, given] of (await parseTaskFile(path, cwd)).entries())
      written.push({ given, file: path, position: index + 1 });
  return checkAll(written, cwd, adding);
}

/** The same for objects with the keys of a task file. One without a `task_id` is given one. */
export function toNewTasks(objects: unknown[], cwd: string, adding: Adding = {}): Promise<NewTask[]> {
  const written = objects.map((given, index) => ({ given, position: index + 1, id: freshId("task") }));
  return checkAll(written, cwd, adding);
}

export function freshId(prefix: string): string {
  return `${prefix}-${randomBytes(3).toString("hex")}`;
}

interface Written {
  given: unknown;
  file?: string;
  position: number;
  /** For a task that names none. */
  id?: string;
}

interface Node {
  entry: Entry;
  file?: string;
  parent?: Entry;
  hasSubtasks: boolean;
}

async function checkAll(written: Written[], cwd: string, { url, warn = () => {} }: Adding): Promise<NewTask[]> {
  const site: Site = { cwd, root: findRoot(cwd, cwd), warn };
  const tasks: NewTask[] = [];
  for (const { entry, parent, hasSubtasks } of flatten(written)) {
    const { task_id, title, description, status } = entry;
    tasks.push({
      task_id,
      title,
      description,
      priority: entry.priority ?? taskDefaults.priority,
      depends_on: [...new Set(entry.depends_on)],
      ...(parent && { parent: parent.task_id }),
      ...workOf(entry, site, { parent, hasSubtasks }),
      max_retries: entry.max_retries ?? taskDefaults.max_retries,
      time_limit: entry.time_limit ?? taskDefaults.time_limit,
      ...(entry.repository && { repository: withoutCredentials(entry.repository) }),
      ...(entry.commit && { commit: entry.commit }),
      ...(status && { status }),
    });
  }
  return url ? withOrigin(tasks, site) : tasks;
}

function flatten(written: Written[]): Node[] {
  const read = ({ given, file, position, id }: Written): Entry => readEntry(given, { file, position, id });
  const tops = written.map((each) => ({ entry: read(each), file: each.file }));
  const topIds = new Set(tops.map(({ entry }) => entry.task_id));
  const nodes = new Map<string, Node>();

  function add(own: Entry, file: string | undefined, parent: Entry | undefined, depth: number): string {
    if (depth > mostDepth) throw new UsageError(`${own.place}: subtasks: they nest more than ${mostDepth} deep.`);
    if (nodes.size >= mostTasks) throw new UsageError(`One call can add at most ${mostTasks} tasks.`);
    const twin = nodes.get(own.task_id);
    if (twin)
      throw new UsageError(`${own.place}: task_id: it is used twice${twin.file ? `, first in ${twin.file}` : ""}.`);
    const entry = parent ? inheriting(own, parent) : own;
    const hasSubtasks = entry.subtasks.some((given) => isRecord(given) || !entry.workflow);
    nodes.set(entry.task_id, { entry, file, parent, hasSubtasks });

    let lastStep: string[] = [];
    for (const [index, given] of entry.subtasks.entries()) {
      const where = { file, position: index + 1, id: `${entry.task_id}.${index + 1}` };
      if (isRecord(given)) add(readEntry(given, where), file, entry, depth + 1);
      else if (topIds.has(given)) entry.depends_on.push(given);
      // One run does the whole of a task that names its workflow, so these are only its checklist.
      else if (entry.workflow) entry.description = `${entry.description}\n- ${given}`.trim();
      else lastStep = [add(readEntry({ title: given, depends_on: lastStep }, where), file, entry, depth + 1)];
    }
    return entry.task_id;
  }

  for (const { entry, file } of tops) add(entry, file, undefined, 0);
  return [...nodes.values()];
}

function inheriting(own: Entry, parent: Entry): Entry {
  const inherited = ["status", "priority", "flow", "max_retries", "time_limit", "repository", "commit"] as const;
  return {
    ...own,
    ...Object.fromEntries(inherited.map((key) => [key, own[key] ?? parent[key]])),
  };
}
