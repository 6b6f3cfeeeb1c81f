import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import { type Document, isPair, isScalar, parseAllDocuments, visit } from "yaml";
import { isRecord } from "../run/collections.ts";
import { UsageError } from "../run/errors.ts";
import { nearest } from "../run/nearest.ts";
import { userText } from "../run/user-text.ts";
import { dataIn } from "../run/yaml.ts";
import { keyOf } from "./task-file-entry.ts";

const mostBytes: number = 20 * 1024 * 1024;
const textKeys: string[] = ["task_id", "id", "title", "name", "description", "depends_on", "subtasks", "commit"];

/** What a file lists as its tasks, not yet checked. JSON is read as the YAML that it is. */
export async function parseTaskFile(path: string, cwd: string): Promise<unknown[]> {
  const documents = parseAllDocuments(await textOf(path, cwd), { merge: true, logLevel: "error" });
  const tasks = documents.flatMap((document) => tasksIn(contentOf(document, path), path));
  if (tasks.length === 0) throw new UsageError(`${path} holds no tasks. A task needs a task_id and a title.`);
  return tasks;
}

async function textOf(path: string, cwd: string): Promise<string> {
  const bytes = await readFile(resolve(cwd, path)).catch(({ code = "" }: NodeJS.ErrnoException) => {
    const cause = { ENOENT: "does not exist", EISDIR: "is a folder. Name the files in it" }[code];
    throw new UsageError(`${path} ${cause ?? `cannot be read (${code})`}.`);
  });
  if (bytes.length > mostBytes) throw new UsageError(`${path} is larger than 20 MB. Split it.`);
  return userText(bytes, path);
}

function contentOf(document: Document, path: string): unknown {
  visit(document, {
    // As numbers, the ids 007 and 1.10 would become 7 and 1.1.
    Scalar(role, scalar, above) {
      if (role === "key" || typeof scalar.value !== "number") return;
      const key = above.findLast(isPair)?.key;
      if (!isScalar(key) || textKeys.includes(keyOf(String(key.value)))) scalar.value = scalar.source;
    },
  });
  return dataIn(document, path, { maxAliasCount: 100_000 });
}

function tasksIn(content: unknown, path: string): unknown[] {
  if (content === null) return [];
  if (Array.isArray(content)) return content.filter((task) => task !== null);
  if (!isRecord(content)) throw new UsageError(`${path} must hold a task, a list of tasks, or "tasks:" with a list.`);
  const keyed = new Map(Object.entries(content).map(([key, value]) => [keyOf(key), value]));
  const isTask = keyed.has("task_id");
  // In a task, `version` may be the author's own, such as the release that it is for.
  if (!isTask && !/^1(\.0)*$/.test(String(keyed.get("version") ?? 1)))
    throw new UsageError(`${path}: version: this xiyou reads version 1.`);
  if (!keyed.has("tasks")) {
    if (!isTask && isRecord(keyed.get("task"))) return [keyed.get("task")];
    const slip = [...keyed.keys()].find((key) => Array.isArray(keyed.get(key)) && nearest(key, ["tasks"]).length > 0);
    if (slip && !isTask && slip !== "subtasks" && !keyed.has("id"))
      throw new UsageError(`${path}: no key is called "${slip}". Did you mean "tasks"?`);
    return keyed.size === 1 && keyed.has("version") ? [] : [content];
  }
  if (isTask) throw new UsageError(`${path}: a task cannot have "tasks". Did you mean "subtasks"?`);
  const tasks = keyed.get("tasks") ?? [];
  if (Array.isArray(tasks)) return tasksIn(tasks, path);
  throw new UsageError(`${path}: tasks: give a list, with "- " before each task.`);
}
