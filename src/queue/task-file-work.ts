import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type * as z from "zod";
import type { ProjectPath } from "../languages/types.ts";
import { approvalReasons } from "../plan/approval.ts";
import { planTask } from "../plan/index.ts";
import { reachOf } from "../plan/subtasks.ts";
import type { Plan } from "../plan/types.ts";
import { isRecord } from "../run/collections.ts";
import { UsageError } from "../run/errors.ts";
import { pathWithin, realPath } from "../run/files.ts";
import { checked, developOptions, optimizeOptions, refactorOptions, skillOptions } from "../run/schemas.ts";
import { type Entry, type Mapping, refuseGrant, withKeys } from "./task-file-entry.ts";
import type { Flow, NewTask, TaskWorkflow } from "./types.ts";

export interface Site {
  cwd: string;
  root: string;
  warn(message: string): void;
}

type Work = Pick<NewTask, "workflow" | "flow" | "options" | "files" | "approval">;

const schemas: Record<TaskWorkflow, z.ZodObject> = {
  refactor: refactorOptions,
  develop: developOptions,
  optimize: optimizeOptions,
  skill: skillOptions,
};
const listOptions: string[] = ["paths", "rules", "only", "editable", "keep", "inputs"];
const pathOptions: string[] = ["paths", "editable", "inputs", "agreement"];
const aliases: Map<string, string> = new Map([
  ["path", "paths"],
  ["files", "paths"],
  ["skill", "name"],
]);

/** What a task runs, on which files, and why it must be approved. The planner fills in what its author left out. */
export function workOf(entry: Entry, site: Site, family: { parent?: Entry; hasSubtasks: boolean }): Work {
  const named = entry.workflow === "design-tests" ? "skill" : (entry.workflow ?? impliedWorkflow(entry));
  const text = textOf(entry);
  const listed = entry.files.map((file) => fromRoot(file, "files", entry, site));
  if (!named && (family.hasSubtasks || entry.status)) {
    const approval = entry.status ? [] : [...entry.approval, ...approvalReasons({ text })];
    return { flow: entry.flow ?? "simple", options: {}, files: listed, approval };
  }

  let plan: Plan | undefined;
  const planned = (): Plan => {
    plan ??= planWithin(text, listed, family.parent, site);
    return plan;
  };
  const workflow = named ?? planned().workflow;
  const { flow: ownFlow, ...options } = optionsOf(entry, workflow, site);
  const own = [options.paths, options.editable].flat().filter((path) => typeof path === "string");
  const found = own.length + listed.length > 0 || workflow === "skill" ? [] : planned().files;
  const mayWiden = workflow === "develop" && found.length > 0 && !family.parent?.files.length;
  const files = [...new Set([...own.flatMap(folderOf), ...listed, ...(mayWiden ? reachOf(planned(), found) : found)])];

  if (!named && listed.length === 0)
    for (const [name, value] of Object.entries(planned().options)) options[name] ??= value;
  if (workflow === "refactor") options.paths ??= files;
  else if (workflow !== "skill" || !options.name) options.goal ??= text;
  if (named === "refactor" && files.length === 0 && !entry.status)
    throw new UsageError(`${entry.place}: options.paths: it is missing. Name the files or folders to refactor.`);
  checked(schemas[workflow], ownFlow ? { ...options, flow: ownFlow } : options, `${entry.place}: options`);

  const flow = entry.flow ?? (ownFlow as Flow | undefined) ?? (named ? "simple" : planned().flow);
  const reasons = [...entry.approval, ...(named ? approvalReasons({ text, options }) : planned().approval)];
  return { workflow, flow, options, files, approval: entry.status ? [] : [...new Set(reasons)] };
}

function textOf({ title, description }: Entry): string {
  return description.startsWith(title) ? description : `${title}\n${description}`.trim();
}

/** A step such as "Remove the dead code" is about the files of its task. */
function planWithin(text: string, files: ProjectPath[], parent: Entry | undefined, site: Site): Plan {
  const planOn = (paths: ProjectPath[]): Plan => planTask([text, ...paths].join(" "), site.root);
  const alone = planOn(files);
  if (!parent || files.length + alone.files.length > 0) return alone;
  const listed = parent.files.map((file) => fromRoot(file, "files", parent, site));
  return planOn(listed.length > 0 ? listed : planTask(textOf(parent), site.root).files);
}

function impliedWorkflow({ options, others }: Entry): TaskWorkflow | undefined {
  const given = { ...others, ...withKeys(options) };
  if (given.benchmark) return "optimize";
  if (given.editable) return "develop";
  return given.paths || given.path ? "refactor" : undefined;
}

/** As the library takes them. They may stand under `options`, or beside `workflow`. */
function optionsOf(entry: Entry, workflow: TaskWorkflow, site: Site): Mapping {
  const { shape } = schemas[workflow];
  const nameOf = (key: string): string => {
    const alias = aliases.get(key);
    return alias && alias in shape ? alias : key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
  };
  const isOption = (key: string): boolean =>
    Object.hasOwn(shape, nameOf(key)) && !["name", "env"].includes(key) && (key !== "budget" || !!entry.workflow);
  const beside = Object.entries(entry.others).filter(([key]) => isOption(key));
  const options: Mapping = entry.workflow === "design-tests" ? { name: "design-tests" } : {};
  for (const [key, given] of [...beside, ...Object.entries(withKeys(entry.options))]) {
    refuseGrant(key, entry.place);
    if (["cwd", "work_dir", "interactive"].includes(key))
      throw new UsageError(`${entry.place}: a task cannot set "${key}". It runs unattended, in a folder of its own.`);
    const name = nameOf(key);
    const placed = (path: unknown): unknown =>
      typeof path === "string" && pathOptions.includes(name) ? fromRoot(path, name, entry, site) : path;
    if (listOptions.includes(name)) options[name] = [given].flat().map(placed);
    else if (name === "answers" && isRecord(given))
      options[name] = Object.fromEntries(Object.entries(given).map(([id, answer]) => [id, String(answer)]));
    else options[name] = name === "flow" && given === "simplified" ? "simple" : placed(given);
  }
  return options;
}

const globs: RegExp = /[*?{[]/;

/** A path leads from the current folder, or else from the project's root. */
function fromRoot(given: string, key: string, { place, status, depends_on }: Entry, site: Site): ProjectPath {
  if (key === "inputs" && /^https?:\/\//i.test(given)) return given;
  const [, not = "", path = ""] = /^(!?)(.*)/s.exec(given.trim().replaceAll("\\", "/")) ?? [];
  const base = [site.cwd, site.root].find((folder) => existsSync(resolve(folder, path)));
  const inside = pathWithin(site.root, realPath(resolve(base ?? site.cwd, path)));
  if (inside === undefined) throw new UsageError(`${place}: ${key}: ${given} lies outside the project, ${site.root}.`);
  // A task may make a new file, and so may one that it depends on.
  if (!base && !status && depends_on.length === 0 && key !== "editable" && key !== "files")
    site.warn(`${place}: ${key}: ${given} does not exist. The task fails unless it does by then.`);
  return not + (inside || ".");
}

/** The file or folder that holds all that a glob matches. */
function folderOf(glob: string): ProjectPath[] {
  if (glob.startsWith("!")) return [];
  const parts = glob.split("/");
  const first = parts.findIndex((part) => globs.test(part));
  return [first < 0 ? glob : parts.slice(0, first).join("/") || "."];
}
