import { diffChars } from "diff";
import * as z from "zod";
import { isRecord } from "../run/collections.ts";
import { usersOwn } from "../run/config-file.ts";
import { UsageError } from "../run/errors.ts";
import { duration } from "../run/schemas.ts";
import type { TaskWorkflow } from "./types.ts";

export type Mapping = Record<string, unknown>;

const text = z.union([z.string(), z.number()], "give text").transform((given) => String(given).trim());
const id = text.pipe(
  z.string().regex(/^[^\p{C},，、]{1,200}$/u, "give one line of up to 200 characters, with no comma"),
);

/** One of a few words, in any case, or another word for it. */
function word<Word extends string>(words: Record<Word, string>, advice: string = Object.keys(words).join(", ")) {
  return text.transform((given, context): Word => {
    const typed = given
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[\s_]+/g, "-");
    const isMeant = (name: Word): boolean => [name.toLowerCase(), ...words[name].split(" ")].includes(typed);
    const meant = (Object.keys(words) as Word[]).find(isMeant);
    if (!meant) context.addIssue(`"${given}" is not known. Choose from: ${advice}`);
    return meant ?? z.NEVER;
  });
}

function listOf<Item extends z.ZodType>(item: Item, separator?: RegExp) {
  const split = (given: unknown): unknown[] =>
    typeof given === "string" && separator ? given.split(separator).map((part) => part.trim()) : [given].flat();
  return z.preprocess((given) => split(given ?? []).filter((each) => each !== null && each !== ""), z.array(item));
}

function asReasons(given: unknown): unknown {
  if (/^(true|yes|required)$/i.test(String(given))) return "Its author asks for approval.";
  return /^(false|no|none)$/i.test(String(given)) ? [] : given;
}

const mapping = z.record(z.string(), z.unknown(), "give keys and values");
const commas: RegExp = /[,，、]/;

const status = word(
  {
    pending:
      "todo to-do new open backlog planned not-started queued waiting ready awaiting-approval in-progress doing running blocked failed needs-human 待办 待处理 未开始 进行中",
    delivered: "done completed complete finished closed 完成 已完成",
    cancelled: "canceled 取消 已取消",
  },
  "pending, in_progress, done, cancelled",
);

const shape = {
  task_id: id,
  title: text.optional(),
  description: text.default(""),
  status: status.transform((given) => (given === "pending" ? undefined : given)).optional(),
  priority: word({
    P0: "0 critical urgent highest blocker 紧急 最高",
    P1: "1 high 高",
    P2: "2 medium normal 中 普通",
    P3: "3 low lowest 低 最低",
  }).optional(),
  flow: word({ simple: "simplified 简化", full: "完整", advanced: "高级" }).optional(),
  depends_on: listOf(id, commas),
  subtasks: listOf(z.union([text, mapping], "give a title or a task")),
  workflow: word<TaskWorkflow | "design-tests">({
    refactor: "refactoring",
    develop: "development",
    optimize: "optimise",
    skill: "skills",
    "design-tests": "test-design",
  }).optional(),
  options: mapping.default({}),
  files: listOf(text, commas),
  approval: z.preprocess(asReasons, listOf(text)),
  max_retries: text
    .pipe(z.string().regex(/^\d{1,3}$/, "give a whole number"))
    .transform(Number)
    .optional(),
  time_limit: duration.optional(),
  repository: text.optional(),
  commit: text.pipe(z.string().regex(/^[\da-f]{7,64}$/i, "give a commit's hash")).optional(),
};

const schema = z.object(shape);
const known: string[] = Object.keys(shape);
const aliases: Record<string, string> = {
  id: "task_id",
  retries: "max_retries",
  timeout: "time_limit",
  requires_approval: "approval",
  needs_approval: "approval",
  name: "title",
  dependencies: "depends_on",
  sub_tasks: "subtasks",
};
/** Near a known key, but words in their own right. */
const ownWords: RegExp = /^(file|filed|flaw|slow|low|flows|tile|comment|commits|approver|approved|approvals|stats)$/;
/** Short for a known key. To ignore one would lose what its author meant. */
const stumps: Record<string, string> = {
  depends: "depends_on",
  deps: "depends_on",
  dependency: "depends_on",
  blocked_by: "depends_on",
  prio: "priority",
  desc: "description",
};

/** One task as it was written, with its values checked. */
export interface Entry extends z.output<typeof schema> {
  title: string;
  /** The file and the task, for errors. */
  place: string;
  /** The keys that are the author's own, or options of the workflow. */
  others: Mapping;
}

export function readEntry(given: unknown, where: { file?: string; position: number; id?: string }): Entry {
  const placeOf = (name: unknown): string =>
    `${where.file ? `${where.file}: task` : "Task"} ${typeof name === "string" ? `"${name}"` : `number ${where.position}`}`;
  if (!isRecord(given)) throw new UsageError(`${placeOf(undefined)}: give keys and values, such as task_id and title.`);
  const keyed = withKeys(given);
  for (const [alias, key] of Object.entries(aliases)) keyed[key] ??= keyed[alias];
  const place = placeOf(keyed.task_id?.toString() ?? (where.file && where.id));
  const others = Object.fromEntries(Object.entries(keyed).filter(([key]) => !known.includes(key)));
  for (const key of Object.keys(others)) checkOwnKey(key, place);
  keyed.task_id ??= where.id;
  if (keyed.task_id === undefined) throw new UsageError(`${place}: task_id: it is missing.`);

  const parsed = schema.safeParse({ ...keyed, ...unfolded(keyed) });
  if (!parsed.success)
    throw new UsageError(
      `${place}: ${parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message.replace(/\.$/, "")}.`).join(" ")}`,
    );
  const { data } = parsed;
  const title = data.title || data.description.split("\n")[0] || (data.workflow && data.task_id);
  if (!title) throw new UsageError(`${place}: title: it is missing. Say what is to be done.`);
  return { ...data, title, place, others };
}

/** `workflow: {name: refactor, paths: [...]}` and `workflow: {refactor: {...}}` hold their own options. */
function unfolded({ workflow, options }: Mapping): Mapping {
  if (!isRecord(workflow)) return {};
  const keyed = withKeys(workflow);
  const label = ["type", "kind", "command", "name"].find((key) => key in keyed);
  const [first = ""] = Object.keys(keyed);
  const { [label ?? first]: value, options: inner, ...rest } = keyed;
  const parts = [options, rest, inner, value].filter(isRecord);
  return { workflow: label ? value : first, options: Object.assign({}, ...parts) };
}

function checkOwnKey(key: string, place: string): void {
  // These two often say who does a task, and where.
  if (key !== "agent" && key !== "env") refuseGrant(key, place);
  if (ownWords.test(key) || Object.hasOwn(aliases, key)) return;
  const isSlipFor = (name: string): boolean => diffChars(key, name, { maxEditLength: 2 }) !== undefined;
  const meant = Object.hasOwn(stumps, key) ? stumps[key] : known.find(isSlipFor);
  if (meant) throw new UsageError(`${place}: no key is called "${key}". Did you mean "${meant}"?`);
}

export function refuseGrant(key: string, place: string): void {
  if (usersOwn.test(key))
    throw new UsageError(
      `${place}: a task cannot set "${key}". Agents, models, interpreters and the sandbox are chosen by the worker's flags.`,
    );
}

/** `dependsOn`, `depends-on` and `Depends On` all mean `depends_on`. */
export function keyOf(key: string): string {
  return key
    .trim()
    .replace(/[\s-]+|(?<=[a-z])(?=[A-Z])/g, "_")
    .toLowerCase();
}

/** With each key in its one spelling, and without those that were left blank. */
export function withKeys(given: Mapping): Mapping {
  const filled = Object.entries(given).filter(([, value]) => (value ?? "") !== "");
  return Object.fromEntries(filled.map(([key, value]) => [keyOf(key), value]));
}
