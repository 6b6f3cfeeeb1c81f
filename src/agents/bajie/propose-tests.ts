import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { join, posix } from "node:path";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { isSecretFile } from "../../../sandbox/secrets.ts";
import type { Changes, DevelopTerms } from "../../goal/types.ts";
import { faultInTest } from "../../judge/test-text.ts";
import { layoutOf } from "../../languages/layout.ts";
import type { ProjectPath } from "../../languages/types.ts";
import { testDialectOf } from "../../languages/written/index.ts";
import { readIfPresent, writeAtomically } from "../../run/files.ts";
import { removeScratch } from "../../run/scratch.ts";
import { count } from "../../run/words.ts";
import type { Agent } from "../agent.ts";
import { blocksIn } from "../models/answer.ts";
import { fenced, instructions } from "../models/prompt.ts";
import { vaultOf } from "../models/vault.ts";
import { runAgentWithSkills } from "../skills/to-agent.ts";
import { converseWithSkills } from "../skills/to-model.ts";
import type { Announcement, TaskCard } from "../subagent.ts";
import { type Note, readNote, useTool, writeNote } from "../tools.ts";
import { editedFiles, fingerprints, isBuildOutput, makeWorkingCopy, restoreSnapshot } from "../wukong/working-copy.ts";

/** Its `files` are the sources that may change. */
export interface ProposeCard extends TaskCard {
  goal: string;
  /** The project's tests. */
  testFiles: ProjectPath[];
  round: number;
  /** All that the user has said of earlier rounds. */
  corrections: string[];
  previous?: Note<Changes>;
}

export interface Proposal extends Pick<DevelopTerms, "testFiles" | "testChanges"> {
  /** Test files only, against the original. */
  changes: Note<Changes>;
  /** A sentence for each file that could not count. */
  refused: string[];
}

interface Draft {
  edits: Changes;
  fault?: string;
}

const mostShown: number = 40_000;
const commandTimeoutMs: number = 600_000;

/** Without a model or a command of his own, Bajie proposes the tests that the project has. */
export async function proposeTests(card: ProposeCard, agent: Agent): Promise<Announcement<Proposal>> {
  const { workspace, models } = agent.stage;
  const command = process.env.XIYOU_BAJIE_AGENT_COMMAND;
  const changes: Changes = card.previous ? await readNote(agent, card.previous) : {};
  const originalOf = (file: ProjectPath): string | null =>
    existsSync(join(workspace.original, file)) ? readIfPresent(join(workspace.original, file)) : null;
  let refused: string[] = [];
  // He gets one chance to mend what was refused before the user sees it.
  for (let turn = 0; turn < 2 && (turn === 0 || refused.length > 0); turn++) {
    const brief = briefOf(card, refused);
    const draft = command
      ? await askCommand(agent, command, brief, card.round, changes)
      : models?.bajie && (await askModel(agent, models.bajie, brief, card, changes));
    if (!draft) break;
    refused = draft.fault ? [draft.fault] : [];
    for (const [file, text] of Object.entries(draft.edits)) {
      const fault = faultInFile(file, text, card, originalOf);
      if (fault) refused.push(`${file} was refused: ${fault}.`);
      else if (text === originalOf(file)) delete changes[file];
      else changes[file] = text;
    }
  }
  const testChanges = Object.entries(changes).map(([file, text]): Proposal["testChanges"][number] => ({
    file,
    change: text === null ? "removed" : originalOf(file) === null ? "added" : "updated",
  }));
  const testFiles = [...new Set([...card.testFiles, ...Object.keys(changes)])].filter((file) => changes[file] !== null);
  const paths = {
    changes: await writeNote(agent, `proposals/${card.round}`, changes),
    testFiles,
    testChanges,
    refused,
  };
  if (testChanges.length > 0)
    return { status: "done", summary: `Proposed changes to ${count(testChanges.length, "test file")}.`, paths };
  const why = canWriteTests(agent) ? "" : " Bajie writes tests only with a model or XIYOU_BAJIE_AGENT_COMMAND.";
  return { status: "nothing", summary: `Proposed the project's ${count(testFiles.length, "test file")}.${why}`, paths };
}

export function canWriteTests({ stage }: Agent): boolean {
  return Boolean(process.env.XIYOU_BAJIE_AGENT_COMMAND || stage.models?.bajie);
}

function faultInFile(
  file: ProjectPath,
  text: string | null,
  card: ProposeCard,
  originalOf: (file: ProjectPath) => string | null,
): string | undefined {
  if (posix.normalize(file) !== file || /^(\/|\.\.\/)/.test(file)) return "it lies outside the project";
  if (!layoutOf(file).isTestCode(file)) return "it is not a test file, and nothing is implemented during Clarify";
  const dialect = testDialectOf(file);
  if (text === null || !dialect) return undefined;
  if (dialect.mentions(text).isBroken) return "it does not parse";
  const old = originalOf(file) ?? "";
  const subjects = [file, ...card.files];
  const { tests } = dialect.read(text);
  const whole = faultInTest(text, subjects);
  const isSupport = tests.length === 0 && /(^|\/)(conftest|__init__)\.py$/.test(file);
  const isInherited = old !== "" && whole === faultInTest(old, subjects);
  if (whole && !isInherited && !(isSupport && whole === "asserts nothing")) return `it ${whole}`;
  for (const { name, start, end } of tests) {
    // With its indentation, so that a method parses alone.
    const own = text.slice(text.lastIndexOf("\n", start) + 1, end);
    const fault = old.includes(own) ? undefined : faultInTest(own, subjects);
    if (fault && fault !== "does not parse") return `its test ${name} ${fault}`;
  }
  return undefined;
}

function briefOf({ goal, files, testFiles, corrections }: ProposeCard, refused: string[]): string {
  const section = (title: string, items: string[]): string[] =>
    items.length > 0 ? [`## ${title}\n\n${items.map((item) => `- ${item}`).join("\n")}`] : [];
  return [
    `## Goal\n\n${goal}`,
    ...section("Files that will change", files.slice(0, 200)),
    ...section("The project's tests", testFiles.slice(0, 200)),
    ...section("The user's corrections to your proposal", corrections),
    ...section("Mend these", refused),
  ].join("\n\n");
}

async function askModel(
  agent: Agent,
  model: BaseChatModel,
  brief: string,
  card: ProposeCard,
  proposed: Changes,
): Promise<Draft> {
  const { stage } = agent;
  let room = mostShown;
  const files = [...new Set([...Object.keys(proposed), ...card.testFiles, ...card.files])];
  const shown = files.flatMap((file) => {
    if (proposed[file] === null) return `You proposed to remove ${file}.`;
    const text = isSecretFile(file) ? "" : (proposed[file] ?? readIfPresent(join(stage.workspace.original, file)));
    if (text === "" || text.length > room) return [];
    room -= text.length;
    return `${file}${file in proposed ? ", as you proposed it" : ""}:\n${fenced(text)}`;
  });
  const frameworks = `Test framework: ${Object.values(stage.workspace.testFrameworks).join(", ") || "the project's own"}.`;
  const question = [brief, frameworks, ...shown].join("\n\n");
  const answer = await converseWithSkills(agent, model, { system: instructions("acceptance"), question });
  const text = vaultOf(stage).reveal(answer.text);
  const blocks = blocksIn(text);
  if (!blocks || answer.ending !== "answered") return { edits: {}, fault: "The model's answer was cut off." };
  const draft: Draft = { edits: {} };
  for (const [, file = ""] of text.matchAll(/^\W*Remove:[ `*]*([^\s`*]+)/gm)) draft.edits[file] = null;
  for (const { label, code } of blocks) {
    const paths = label.match(/[\w./@-]*\w\.[a-z]+\b/g) ?? [];
    const file = paths.find((path) => layoutOf(path).isTestCode(path)) ?? paths[0];
    if (file) draft.edits[posix.normalize(file)] = `${code}\n`;
    else draft.fault = "A block of code had no path on the line above it.";
  }
  return draft;
}

/** The command edits a copy of the project, which holds the proposal so far. */
function askCommand(bajie: Agent, command: string, brief: string, round: number, proposed: Changes): Promise<Draft> {
  return useTool(bajie, "outside_agent", [{ kind: "exec", target: "command" }], async ({ job }) => {
    const { workspace, signal } = job;
    const cwd = await mkdtemp(join(workspace.scratch, "working-copy-"));
    try {
      await makeWorkingCopy(workspace.original, cwd, {});
      for (const [file, text] of Object.entries(proposed))
        await (text === null ? rm(join(cwd, file), { force: true }) : writeAtomically(join(cwd, file), text));
      const [snapshot, before] = [await fingerprints(workspace.original), await fingerprints(cwd)];
      const duty = instructions("acceptance").split("\n\n").slice(0, -1).join("\n\n");
      const input = `${duty}\n\nEdit the test files in this folder.\n\n${brief}\n`;
      const launch = { command, cwd, input, attempt: round, timeoutMs: commandTimeoutMs, signal };
      const { failure } = await runAgentWithSkills(bajie, launch);
      const tampered = await restoreSnapshot(workspace, snapshot);
      const fault = tampered.length > 0 ? "Bajie's command changed files outside its working copy." : failure;
      const edited = fault ? [] : (await editedFiles(before, cwd)).filter((file) => !isBuildOutput(file, before));
      const textOf = (path: string): string | null => (existsSync(path) ? readIfPresent(path) : null);
      return { edits: Object.fromEntries(edited.map((file) => [file, textOf(join(cwd, file))])), fault };
    } finally {
      await removeScratch(cwd);
    }
  });
}
