import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import pLimit from "p-limit";
import * as explore from "../../explore/index.ts";
import type { AttackRequest, Findings, LearnRequest, SearchOptions } from "../../explore/types.ts";
import type { SetAside } from "../../judge/types.ts";
import { withoutProbe } from "../../languages/adapter.ts";
import type { ProjectPath, Sources } from "../../languages/types.ts";
import { sha256 } from "../../run/files.ts";
import { defaults } from "../../run/options.ts";
import { count, someOf } from "../../run/words.ts";
import type { Agent } from "../agent.ts";
import { type Announcement, subagent, type TaskCard } from "../subagent.ts";
import { type Note, ownPath, readingOriginals, readNote, readNotes, useTool, writeNote } from "../tools.ts";
import type { Proposal, ProposeCard } from "./propose-tests.ts";
import { saveSuites } from "./suites.ts";

/** What one search left behind. */
export interface Trial {
  findings: Note<Findings>[];
  /** The folder that holds their tests. */
  tests: string;
}

export interface LearnCard extends TaskCard, SearchOptions {
  /** What to call the trial. */
  name: string;
  projectTests: ProjectPath[];
}

interface AttackCard extends LearnCard {
  candidate: Note<Sources>;
  manner?: Pick<AttackRequest, "mayAdd" | "mayRename">;
}

interface ExamineCard extends TaskCard, SearchOptions {
  /** Set for one attempt of many. Its suites stay apart, and it starts from the inputs that earlier ones found. */
  name?: string;
  /** By file, the project's tests that reach it. */
  targets: Record<ProjectPath, ProjectPath[]>;
  /** Without one, the originals are pinned. */
  candidate?: Note<Sources>;
  newTests?: Note<Sources>;
  polish: number;
  manner?: Pick<AttackRequest, "renames" | "mayAdd" | "isGate">;
  /** How many files to search side by side. */
  atOnce: number;
}

interface GatherCard extends TaskCard {
  findings: Note<Findings>[];
}

interface PublishCard extends GatherCard {
  setAside: SetAside[];
}

export const bajie = subagent("bajie", { learn, attack, examine, gather, publish, proposeTests });

async function proposeTests(card: ProposeCard, agent: Agent): Promise<Announcement<Proposal>> {
  return (await import("./propose-tests.ts")).proposeTests(card, agent);
}

async function learn(card: LearnCard, agent: Agent): Promise<Announcement<Trial>> {
  const all = await search(agent, "learn", card, card.files, (request, { job }) => explore.learn(job, request));
  const failure = all.find((findings) => findings.loadFailure);
  const summary = failure
    ? `${failure.file} cannot be loaded.`
    : `Learnt ${someOf(card.files)} from ${count(inputsOf(all), "input")}.`;
  return { status: "done", summary: unlessIdle(all, summary), paths: await saveTrial(agent, card.name, all) };
}

async function attack(card: AttackCard, agent: Agent): Promise<Announcement<Trial>> {
  const candidate = await readNote(agent, card.candidate);
  const files = Object.keys(candidate);
  const model = agent.stage.models?.bajie;
  const all = await search(agent, "attack", card, files, async (request, caller) => {
    const once = (scripts?: string[]): Promise<Findings> =>
      explore.attack(caller.job, { ...request, ...card.manner, candidate, scripts, polish: defaults.refactorPolish });
    if (!model) return once();
    return (await import("./hunches.ts")).attackWithModel(caller, model, { ...request, candidate }, once);
  });
  const found = all.some((findings) => findings.counterexample) ? "found a difference" : "found no difference";
  const isUntried = inputsOf(all) === 0 && !all.some((findings) => findings.counterexample);
  const summary = isUntried
    ? `Could try no input on ${someOf(files)}.`
    : `Attacked ${someOf(files)} with ${count(inputsOf(all), "input")}, and ${found}.`;
  return { status: "done", summary: unlessIdle(all, summary), paths: await saveTrial(agent, card.name, all) };
}

/** One search of each file, with no lesson before it and no attempt after it. The suites go straight to tests/. */
async function examine(card: ExamineCard, agent: Agent): Promise<Announcement<Trial>> {
  const { files, seed, budgetMs, polish } = card;
  const candidate = card.candidate && (await readNote(agent, card.candidate));
  const newTests = card.newTests && (await readNote(agent, card.newTests));
  const inPool = pLimit(card.atOnce);
  const searchOne = (file: ProjectPath): Promise<Findings> => {
    const request = { ...card.manner, file, seed, budgetMs, polish, projectTests: card.targets[file] ?? [] };
    const lesson = card.name ? { lessonPath: lessonOf(agent, file), addsToLesson: true } : {};
    return useTool(agent, candidate ? "attack" : "learn", readingOriginals(agent, [file]), ({ job }) =>
      candidate ? explore.attack(job, { ...request, ...lesson, candidate, newTests }) : explore.learn(job, request),
    );
  };
  const all = await Promise.all(files.map((file) => inPool(searchOne, file)));
  const paths = await (card.name
    ? saveTrial(agent, card.name, all)
    : saveTrial(agent, "examined", all, join(agent.stage.work.path, "tests")));
  const unloaded = all.filter((findings) => findings.loadFailure).map(({ file }) => file);
  if (unloaded.length > 0) return { status: "failed", summary: `${someOf(unloaded)} cannot be loaded.`, paths };
  const summary = `Tried ${count(inputsOf(all), "input")} on ${someOf(files)}.`;
  return { status: "done", summary: unlessIdle(all, summary), paths };
}

/** Puts the suites of several trials in one folder, to be run together. */
async function gather({ files, findings }: GatherCard, agent: Agent): Promise<Announcement<Trial>> {
  const tests = ownPath(agent, "together", sha256(findings.join()).slice(0, 12), "tests");
  await saveSuites(agent, tests, await readNotes(agent, findings), []);
  return {
    status: "done",
    summary: `Gathered the tests of ${count(files.length, "file")}.`,
    paths: { findings, tests },
  };
}

async function publish({ findings, setAside }: PublishCard, agent: Agent): Promise<Announcement<Trial>> {
  const tests = join(agent.stage.work.path, "tests");
  const all = await readNotes(agent, findings);
  await saveSuites(agent, tests, all, setAside);
  const summary = `Saved ${count(all.flatMap((each) => each.testNames).length, "test")}.`;
  return { status: "done", summary, paths: { findings, tests } };
}

async function search(
  agent: Agent,
  tool: "learn" | "attack",
  { seed, budgetMs, projectTests }: LearnCard,
  files: ProjectPath[],
  run: (request: LearnRequest, agent: Agent) => Promise<Findings>,
): Promise<Findings[]> {
  const all: Findings[] = [];
  for (const file of files) {
    const lessonPath = lessonOf(agent, file);
    const needs = [...readingOriginals(agent, [file]), { kind: "write", target: lessonPath } as const];
    all.push(
      await useTool(agent, tool, needs, (caller) => {
        mkdirSync(dirname(lessonPath), { recursive: true });
        return run({ file, seed, budgetMs, projectTests, lessonPath }, caller);
      }),
    );
  }
  return all;
}

function lessonOf(agent: Agent, file: ProjectPath): string {
  return ownPath(agent, "lessons", `${sha256(file).slice(0, 16)}.json`);
}

async function saveTrial(
  agent: Agent,
  name: string,
  all: Findings[],
  tests: string = ownPath(agent, name, "tests"),
): Promise<Trial> {
  const trial: Trial = { findings: [], tests };
  await saveSuites(agent, trial.tests, all, []);
  for (const [index, findings] of all.entries())
    trial.findings.push(await writeNote(agent, `${name}/findings-${index}`, findings));
  return trial;
}

function unlessIdle(all: Findings[], summary: string): string {
  const files = all.map(({ file }) => file);
  return withoutProbe(files).length < files.length
    ? summary
    : `Cannot write tests in the language of ${someOf(files)}.`;
}

function inputsOf(all: Findings[]): number {
  return all.reduce((sum, findings) => sum + findings.inputsTried, 0);
}
