import { readFile } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { workOnPhase } from "../agents/disciple/index.ts";
import { UsageError } from "../run/errors.ts";
import { sha256 } from "../run/files.ts";
import { defaults, outsideAgentOf } from "../run/options.ts";
import { someOf } from "../run/words.ts";
import type { Phase, PhaseRecord, StepInput, StepOutput, StepSpec } from "../skills/types.ts";
import { parseData, schemaCheck } from "./artifact.ts";
import { changesBetween, duplicateIds, itemsOf, renumberings, scopeFaults } from "./items.ts";
import { basisOf, type Entry, hasCurrentInputs, neededBy, saveLedger, unmetNeeds } from "./ledger.ts";
import { remember } from "./memory.ts";
import { fileName, needsMind } from "./read.ts";
import type { SkillRun } from "./run.ts";
import { runStep } from "./steps.ts";
import { bytesOf, type Files, newestText, publish, writeVersion } from "./versions.ts";

interface Task {
  run: SkillRun;
  phase: Phase;
  entry: Entry;
  mode: PhaseRecord["versions"][number]["mode"];
  input: StepInput;
  /** The text that a revision starts from. */
  current?: string;
}

/** The artifact's text, or why there is none. */
type Made = { text: string; summary: string; remember?: unknown[] } | { text?: undefined; summary: string };

const catchUp: string =
  "Bring the artifact up to date with the input documents and the earlier artifacts, which may have changed. " +
  "Change only what they call for, keep every id, and give new items new ids.";

/** Makes one phase complete, unless it already is or cannot start. */
export async function runPhase(run: SkillRun, phase: Phase): Promise<void> {
  const { ledger, master, manifest } = run;
  const entry = run.wanted.find(({ name }) => name === phase.name);
  if (!entry) return;
  const tell = (news: string): void => master.stage.events.emit({ type: "notice", message: `${phase.name}: ${news}` });
  const unmet = unmetNeeds(ledger, entry);
  if (unmet.length > 0) return tell(`not started. ${unmet.join(" ")}`);
  if (entry.status === "complete" && !(run.isByHand && hasNewText(run, entry))) return tell("already complete.");

  const mark = (change: Partial<Entry>): void => {
    Object.assign(entry, change);
    saveLedger(manifest.workDir, ledger);
    master.stage.events.emit({ type: "phase", phase: phase.name, status: entry.status, summary: entry.summary });
  };
  const task = taskFor(run, phase, entry);
  // An interrupted revision cannot, within its filter, catch up with inputs that have changed since.
  const behind = entry.order?.filter && !run.isByHand && !hasCurrentInputs(ledger, entry) && { basis: entry.basis };
  mark({ status: "running" });
  try {
    const made = await make(task);
    const outcome = made.text === undefined ? failure(made.summary) : await save(task, made);
    mark({ ...outcome, ...behind, order: undefined });
  } catch (error) {
    mark({ status: "waiting" });
    throw error;
  }
  if (entry.status !== "failed") await publish(master, entry);
  tell(`${entry.status}. ${entry.summary}`);
  if (behind && entry.status === "stale") await runPhase(run, phase);
}

function hasNewText({ manifest }: SkillRun, entry: Entry): boolean {
  return sha256(bytesOf(manifest.workDir, entry.artifact) ?? "") !== entry.hash;
}

function failure(summary: string): Partial<Entry> {
  return { status: "failed", summary };
}

function taskFor(run: SkillRun, phase: Phase, entry: Entry): Task {
  const { ledger, inputs, memory, manifest } = run;
  const mode = !entry.hash ? "first" : run.isByHand ? "revision" : (entry.order?.mode ?? "revision");
  const known = [...neededBy(ledger, [entry]), ...(mode === "revision" ? [entry] : [])];
  const artifacts = Object.fromEntries(
    known.map((each) => [each.name, parseData(each.artifact, newestText(manifest.workDir, each))]),
  );
  const current = mode === "revision" ? newestText(manifest.workDir, entry) : undefined;
  return { run, phase, entry, mode, current, input: { inputs, artifacts, memory } };
}

async function make(task: Task): Promise<Made> {
  const { run, phase, entry, mode, input, current } = task;
  const { workDir, options } = run.manifest;
  if (run.isByHand && (needsMind(phase) || !entry.hash || hasNewText(run, entry)))
    return accept(task, bytesOf(workDir, entry.artifact), "Completed by its owner.");
  const prepared = await runSteps(run, phase.prepare, input);
  if (prepared.faults.length > 0) return { summary: someOf(prepared.faults, 10) };
  if (!needsMind(phase)) return accept(task, prepared.files[phase.artifact], "Made by code.", prepared.remember);

  const verdicts = new Map<string, Required<StepOutput>>();
  const { status, summary, paths } = await workOnPhase(run.master, {
    files: [phase.artifact],
    workflow: run.workflow.skill,
    phase,
    skills: run.skills,
    mode,
    goal: run.ledger.goal,
    instruction: entry.order?.instruction ?? (mode === "revision" ? catchUp : undefined),
    filter: entry.order?.filter,
    input,
    earlier: neededBy(run.ledger, [entry]).map((each) => ({
      name: basename(each.artifact),
      text: newestText(workDir, each),
    })),
    current,
    prepared: prepared.files,
    maxRetries: options.maxRetries ?? defaults.maxRetries,
    outside: outsideAgentOf(options),
    async verify(text: string): Promise<string[]> {
      const verdict = await verify(task, text);
      verdicts.set(text, verdict);
      return verdict.faults;
    },
  });
  if (status !== "done" || !paths.artifact) return { summary };
  // The subagent's word is not enough: the very text that it saved must have passed.
  const text = await readFile(paths.artifact, "utf8");
  return accept(task, text, summary, prepared.remember, verdicts.get(text));
}

async function accept(
  task: Task,
  content: Files[string] | undefined,
  summary: string,
  notes: unknown[] = [],
  verdict?: Required<StepOutput>,
): Promise<Made> {
  if (content === undefined) return { summary: `Nothing has written ${task.entry.artifact}.` };
  const text = Buffer.from(content).toString();
  const { faults, remember } = verdict ?? (await verify(task, text));
  return faults.length > 0 ? { summary: someOf(faults, 10) } : { text, summary, remember: [...notes, ...remember] };
}

/** The form first, since the workflow's own checks rely on it. */
async function verify(task: Task, text: string): Promise<Required<StepOutput>> {
  const faults = faultsOfForm(task, text);
  if (faults.length > 0) return { faults, files: {}, remember: [] };
  return runSteps(task.run, task.phase.checks, inputWith(task, text));
}

function faultsOfForm({ run, phase, entry, mode, input }: Task, text: string): string[] {
  if (!text.trim()) return [`${phase.artifact} is empty.`];
  let data: unknown;
  try {
    data = parseData(phase.artifact, text);
  } catch (error) {
    return [`${phase.artifact} cannot be parsed: ${(error as Error).message}`];
  }
  const schemaFaults = phase.schema ? schemaCheck(resolve(run.workflow.skill.folder, phase.schema))(data) : [];
  const faults = [...schemaFaults, ...duplicateIds(data)];
  if (faults.length > 0 || mode !== "revision" || run.isByHand || !needsMind(phase)) return faults;
  const { [phase.name]: before, ...earlier } = input.artifacts;
  const borrowed = new Set(Object.values(earlier).flatMap((each) => itemsOf(each).map(({ id }) => id)));
  const filter = entry.order?.filter;
  return [...(filter ? scopeFaults(before, data, filter) : []), ...renumberings(before, data, borrowed)];
}

async function save(task: Task, made: Extract<Made, { text: string }>): Promise<Partial<Entry>> {
  const { run, phase, entry, mode } = task;
  const { ledger, manifest } = run;
  const input = inputWith(task, made.text);
  const rendered = await runSteps(run, phase.render, input);
  if (rendered.faults.length > 0) return failure(someOf(rendered.faults, 10));
  const taken = ledger.phases
    .flatMap((each) => [each.artifact, ...((each !== entry && each.versions.at(-1)?.files) || [])])
    .map((file) => basename(file).toLowerCase());
  for (const name of Object.keys(rendered.files)) {
    const fault = taken.includes(name.toLowerCase())
      ? "that name is taken"
      : fileName.safeParse(name).error?.issues[0]?.message;
    if (fault) throw new UsageError(`Phase ${phase.name} cannot save the file "${name}": ${fault}.`);
  }
  const files = await writeVersion(run.master, entry, { [phase.artifact]: made.text, ...rendered.files });
  const before = entry.hash && parseData(phase.artifact, newestText(manifest.workDir, entry));
  const changes = entry.hash ? changesBetween(before, input.artifacts[phase.name]) : undefined;
  remember(manifest.root, ledger.skill, [...(made.remember ?? []), ...rendered.remember]);
  return {
    status: "complete",
    summary: made.summary,
    hash: sha256(made.text),
    basis: basisOf(ledger, entry),
    isReopened: undefined,
    versions: [...entry.versions, { number: entry.versions.length + 1, mode, files, changes }],
  };
}

function inputWith({ input, phase }: Task, text: string): StepInput {
  return { ...input, artifacts: { ...input.artifacts, [phase.name]: parseData(phase.artifact, text) } };
}

async function runSteps(run: SkillRun, steps: StepSpec[], input: StepInput): Promise<Required<StepOutput>> {
  const all: Required<StepOutput> = { faults: [], files: {}, remember: [] };
  for (const step of steps) {
    const { faults = [], files, remember = [] } = await runStep(run.master, run.workflow.skill, step, input);
    all.faults.push(...faults);
    all.remember.push(...remember);
    Object.assign(all.files, files);
  }
  return all;
}
