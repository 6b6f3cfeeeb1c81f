import { UsageError } from "../../run/errors.ts";
import { someOf } from "../../run/words.ts";
import type { NewTask } from "../types.ts";
import { type Change, offerOf } from "./change.ts";
import { inBatches, insertRows, placeholders, storable, type TaskRow } from "./rows.ts";
import { hindrance, standing } from "./standing.ts";

export async function addTasks(change: Change, given: NewTask[]): Promise<TaskRow[]> {
  const { sql } = change;
  const rows = await existingRows(change, given);
  const tasks = checkIds(given, rows);
  const { specs, needs, subtasks } = withFamilies(tasks);
  const last = await change.highest("position", "queue_tasks");
  const positions = new Map(given.map(({ task_id }, index) => [task_id, last + index + 1]));
  const edges: { needed: string; id: string; hindrance: number }[] = [];

  for (const id of neededFirst(needs)) {
    const { status, ...spec } = specs.get(id) as NewTask;
    const row = blankRow(spec, positions.get(id) ?? 0, subtasks.get(id) ?? 0, sql.now);
    let worst: TaskRow | undefined;
    for (const needed of needs.get(id) ?? []) {
      const other = rows.get(needed) as TaskRow;
      edges.push({ needed, id, hindrance: hindrance(other.status) });
      if (!worst || hindrance(other.status) > hindrance(worst.status)) worst = other;
    }
    Object.assign(row, status ? { status, reason: `It was added as ${status}.` } : standing(row, worst));
    row.offered = Number(row.status === "ready");
    row.last_seq = await change.record(row, null);
    rows.set(id, row);
  }

  const added = given.map(({ task_id }) => rows.get(task_id) as TaskRow);
  await insertRows(sql, "queue_tasks", added);
  await insertRows(sql, "queue_needs", edges);
  const offers = added.filter((row) => row.offered).map(offerOf);
  if (offers.length > 0) await sql.offer(offers);
  return added;
}

async function existingRows({ sql }: Change, tasks: NewTask[]): Promise<Map<string, TaskRow>> {
  const rows = new Map<string, TaskRow>();
  for (const ids of inBatches([...new Set(tasks.flatMap((task) => [task.task_id, ...task.depends_on]))])) {
    const text = `SELECT * FROM queue_tasks WHERE id IN (${placeholders(ids.length)})`;
    for (const row of await sql.query<TaskRow>(text, ids.map(storable))) rows.set(row.id, row);
  }
  return rows;
}

function checkIds(given: NewTask[], existing: Map<string, TaskRow>): Map<string, NewTask> {
  const tasks = new Map<string, NewTask>();
  for (const task of given) {
    if (tasks.has(task.task_id)) refuse(`Duplicate id: two tasks are called "${task.task_id}"`);
    tasks.set(task.task_id, task);
  }
  const taken = [...tasks.keys()].filter((id) => existing.has(id));
  if (taken.length > 0) refuse(`Duplicate id: the queue already has ${someOf(taken.map((id) => `"${id}"`))}`);
  for (const { task_id, depends_on, parent } of given) {
    const unknown = depends_on.filter((id) => !tasks.has(id) && !existing.has(id)).map((id) => `"${id}"`);
    if (unknown.length > 0) refuse(`Unknown id: "${task_id}" depends on ${someOf(unknown, 10)}`);
    if (parent !== undefined && !tasks.has(parent)) refuse(`"${task_id}" must be added with its parent "${parent}"`);
  }
  return tasks;
}

interface Families {
  specs: Map<string, NewTask>;
  needs: Map<string, Set<string>>;
  subtasks: Map<string, number>;
}

/** A parent needs its subtasks. They do its work, so what holds for it holds for them. */
function withFamilies(tasks: Map<string, NewTask>): Families {
  const families: Families = { specs: new Map(), needs: new Map(), subtasks: new Map() };
  const { specs, needs, subtasks } = families;
  const parents = new Map([...tasks].map(([id, { parent }]) => [id, new Set(parent === undefined ? [] : [parent])]));
  for (const id of neededFirst(parents)) {
    const task = tasks.get(id) as NewTask;
    const parent = task.parent === undefined ? undefined : specs.get(task.parent);
    const approval = [...new Set([...(parent?.approval ?? []), ...task.approval])];
    specs.set(id, { ...task, approval, status: task.status ?? parent?.status });
    needs.set(id, new Set([...task.depends_on, ...((parent && needs.get(parent.task_id)) ?? [])]));
  }
  for (const { task_id, parent } of tasks.values()) {
    if (parent === undefined) continue;
    needs.get(parent)?.add(task_id);
    subtasks.set(parent, (subtasks.get(parent) ?? 0) + 1);
  }
  return families;
}

/** The keys, each after those it needs. It keeps its own stack, since a chain may be thousands long. */
function neededFirst(needs: Map<string, Set<string>>): Set<string> {
  const ordered = new Set<string>();
  const open = new Set<string>();
  const stack: { id?: string; rest: Iterator<string, undefined> }[] = [{ rest: needs.keys() }];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const { value: id } = top.rest.next();
    if (id === undefined) {
      stack.pop();
      if (top.id !== undefined && open.delete(top.id)) ordered.add(top.id);
    } else if (open.has(id)) {
      const path = [...open];
      refuse(`These tasks wait for each other in a cycle: ${[...path.slice(path.indexOf(id)), id].join(" -> ")}`);
    } else if (!ordered.has(id)) {
      const rest = needs.get(id)?.values();
      if (!rest) continue;
      open.add(id);
      stack.push({ id, rest });
    }
  }
  return ordered;
}

function blankRow(spec: Omit<NewTask, "status">, position: number, subtasks: number, now: number): TaskRow {
  return {
    id: spec.task_id,
    position,
    priority: Number(spec.priority.slice(1)),
    parent: spec.parent ?? null,
    subtasks,
    spec: JSON.stringify(spec),
    status: "waiting",
    reason: "",
    cause: null,
    runs: 0,
    failures: 0,
    deaths: 0,
    orphaned: 0,
    worker: null,
    token: null,
    lease_end: null,
    offered: 0,
    held_by: null,
    last_seq: 0,
    added_at: now,
    updated_at: now,
  };
}

function refuse(problem: string): never {
  throw new UsageError(`${problem}. Nothing was added.`);
}
