import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Agent } from "../src/agents/agent.ts";
import { editableFiles } from "../src/agents/wukong/goal/bounds.ts";
import { changed, savedAgreement } from "../src/goal/agreement.ts";
import {
  checkAnswers,
  differences,
  editableIn,
  fileAnswers,
  flagAnswers,
  type Replies,
} from "../src/goal/clarify-answers.ts";
import { OpenQuestion } from "../src/goal/clarify-open.ts";
import { type Answers, isTerm, readTerms } from "../src/goal/clarify-terms.ts";
import type { GoalRun } from "../src/goal/run.ts";
import type { GoalOptions, Question } from "../src/goal/types.ts";
import { withoutProbe } from "../src/languages/adapter.ts";
import { isSourceFile } from "../src/languages/layout.ts";
import { readConfig, withConfig } from "../src/run/config.ts";
import { NeedsMind, UsageError } from "../src/run/errors.ts";
import { EventLog } from "../src/run/events.ts";
import { realPath } from "../src/run/files.ts";
import { changedFiles, type GoalManifest, saveManifest } from "../src/run/manifest.ts";
import type { RunHooks } from "../src/run/options.ts";
import { someOf } from "../src/run/words.ts";
import { newRunId, workFolderFor } from "../src/run/work-folder.ts";
import { findRoot, hashFiles, listFiles } from "../src/run/workspace/index.ts";
import { hire, holdAgain, holdOpen } from "./hold-open.ts";
import { resumeCommand } from "./resume-command.ts";
import type { Closable } from "./visit.ts";

export type OpenGoal = GoalRun & Closable;

type Request = Pick<GoalManifest, "workflow" | "root" | "options" | "answers" | "filed" | "models">;

/** Checks the request and sets its stage. Flags win over the agreement file, and that over xiyou.yaml. */
export async function beginGoal(
  workflow: GoalManifest["workflow"],
  asked: GoalOptions,
  hooks: RunHooks,
): Promise<OpenGoal> {
  if (!asked.goal.trim()) throw new UsageError(`Say what the goal is, as in: xiyou ${workflow} "Parse dates faster"`);
  const root = findRoot(asked.cwd, asked.cwd);
  const { testCommand, testFramework, sensitiveWords, seed } = await readConfig(root);
  const options = withConfig({ ...asked, cwd: realPath(asked.cwd) }, { testFramework, sensitiveWords, seed });
  const filed = await fileAnswers(workflow, root, options);
  const answers = {
    // The project's standing tests guard a speed-up, but know nothing of a new feature.
    ...(workflow === "optimize" && testCommand && { test_command: testCommand }),
    ...filed,
    ...checkAnswers({ workflow }, flagAnswers(options), workflow),
    ...checkAnswers({ workflow }, asked.answers ?? {}, "--answer"),
  };
  return begin({ workflow, root, options, answers, filed }, hooks);
}

async function begin(request: Request, hooks: RunHooks): Promise<OpenGoal> {
  const { workflow, root } = request;
  const [began, startedAt, id] = [performance.now(), new Date().toISOString(), newRunId()];
  const events = new EventLog(hooks.onEvent);
  const hired = await hire(request.options, hooks, events, request.models);
  if (!hired && !request.options.agentCommand)
    throw new NeedsMind(
      `${workflow} needs a model or an outside agent to write the code. Give --model PROVIDER:NAME or --agent-command CMD.`,
    );
  const options = { ...withTerms(request.options, request.answers), hasModel: Boolean(hired) };
  const work = workFolderFor(options, root, id);
  // An earlier run's agreement.json moves aside, and this run's takes its place.
  if (options.agreement && work.owns(realPath(resolve(options.cwd, options.agreement)))) options.agreement = undefined;
  const isProjects = (file: string): boolean => !work.owns(join(root, file));
  const editable = (await editableFiles({ editable: await editableIn(request), locked: [] }, root)).filter(isProjects);
  const sources = (await listFiles(root)).filter((file) => isSourceFile(file) && isProjects(file));
  // A stray shell script must not make this a run in another language.
  const strays = new Set(withoutProbe(sources));
  for (const file of strays.size < sources.length ? editable : sources) strays.delete(file);
  const files = sources.filter((file) => !strays.has(file));
  await hired?.approve(root, editable.length > 0 ? editable : files);

  return holdOpen({ id, root, files, options, work, events, signal: hooks.signal }, hired, async (master) => {
    await work.claim([], events);
    const hashes = hashFiles(root, [...files, ...editable]);
    const [models, workDir] = [hired?.settings, work.path];
    const manifest: GoalManifest = {
      formatVersion: 1,
      ...request,
      id,
      startedAt,
      workDir,
      options,
      models,
      files,
      hashes,
    };
    await saveManifest(manifest);
    events.emit({ type: "start", id, workDir });
    return goalRun(manifest, master, began);
  });
}

/** Goes on with the replies. If they, or the files, undo what the run has built on, a new run takes its place. */
export async function reopenGoal(saved: GoalManifest, replies: Replies, hooks: RunHooks): Promise<OpenGoal> {
  const began = performance.now();
  const manifest = await withReplies(saved, replies);
  const { workflow, root, options, filed, models, workDir } = manifest;
  const edited = changedFiles(saved);
  const revised = differences(saved.answers, manifest.answers).filter((id) => !isStillOpen(saved, id));
  if (saved.agreed && revised.length === 0) {
    if (edited.length > 0) throw changed(someOf(edited), { manifest });
    await savedAgreement({ manifest });
  }
  if (revised.length + edited.length > 0) {
    const message = `${someOf([...revised, ...edited])} changed, so Clarify starts again, with a new baseline.`;
    hooks.onEvent?.({ type: "notice", message });
    // A word on the old run's proposals says nothing of the new one's.
    const answers = { ...filed, ...Object.fromEntries(Object.entries(manifest.answers).filter(([id]) => isTerm(id))) };
    return begin({ workflow, root, options: { ...options, workDir }, answers, filed, models }, hooks);
  }
  return holdAgain(manifest, manifest.files, hooks, {
    async check(): Promise<string[]> {
      const editable = await editableFiles({ editable: await editableIn(manifest), locked: [] }, root);
      await saveManifest(manifest);
      return editable.length > 0 ? editable : manifest.files;
    },
    prepare: async (master) => goalRun(manifest, master, began),
  });
}

/** Puts a question to the user, until an answer can be used. It is saved, so the node finds it when it runs again. */
export async function settle(run: GoalRun, question: Question, { answer, signal }: RunHooks): Promise<void> {
  const { manifest, master } = run;
  await saveManifest(Object.assign(manifest, { question }));
  const asked = performance.now();
  for (let tries = 1; manifest.question; tries++) {
    const reply = await answer?.(question);
    signal?.throwIfAborted();
    if (reply === undefined) throw new OpenQuestion(question, manifest.id, manifest.workDir, resumeCommand(manifest));
    try {
      const answers = {
        ...manifest.answers,
        ...checkAnswers(manifest, orProposal({ [question.id]: reply }, question), "The answer"),
      };
      await editableIn({ ...manifest, answers });
      await saveManifest(Object.assign(manifest, { answers, question: undefined }));
    } catch (error) {
      // A program would give the same answer for ever.
      if (!(error instanceof UsageError) || tries === mostTries) throw error;
      master.stage.events.emit({ type: "warning", message: error.message });
    }
  }
  run.given = readTerms(manifest.answers);
  run.began += performance.now() - asked;
}

const mostTries: number = 5;

function goalRun(manifest: GoalManifest, master: Agent, began: number): GoalRun {
  return { manifest, master, began, given: readTerms(manifest.answers) };
}

async function withReplies(saved: GoalManifest, replies: Replies): Promise<GoalManifest> {
  const { agreement = saved.options.agreement, yes = saved.options.yes } = replies;
  const options = { ...saved.options, agreement, yes };
  const isThere = replies.agreement || (agreement && existsSync(resolve(options.cwd, agreement)));
  const filed = isThere ? await fileAnswers(saved.workflow, saved.root, options) : saved.filed;
  const answers = { ...saved.answers };
  for (const id of differences(saved.filed, filed)) {
    if (Object.hasOwn(filed, id)) answers[id] = filed[id];
    else if (!replies.agreement) delete answers[id];
  }
  Object.assign(answers, checkAnswers(saved, orProposal(replies.answers ?? {}, saved.question), "--answer"));
  return { ...saved, options: withTerms(options, answers), filed, answers, question: undefined };
}

/** Whether nothing that the run has done rests on this question. */
function isStillOpen({ workflow, agreed, answers, question }: GoalManifest, id: string): boolean {
  if (agreed || Object.hasOwn(answers, id)) return false;
  const first = askedFirst[workflow];
  return !first.includes(id) || first.includes(question?.id ?? "");
}

/** The questions that come before any slow work, which then rests on their answers or defaults. */
const askedFirst: Record<GoalManifest["workflow"], string[]> = {
  develop: ["editable", "may_add", "may_remove", "keep", "may_change", "test_command"],
  optimize: ["benchmark", "maximize"],
};

/** The toolchains and the judge read these two from the options. */
function withTerms(options: GoalOptions, answers: Answers): GoalOptions {
  const { test_command: testCommand, budget } = readTerms(answers);
  return { ...options, testCommand: testCommand ?? undefined, budget: budget ?? undefined };
}

function orProposal(answers: Record<string, string>, question?: Question): Answers {
  if (!question || answers[question.id]?.trim() !== "") return answers;
  if (question.proposal === undefined) throw new UsageError(`${question.id} has no proposal, so it needs an answer.`);
  return { ...answers, [question.id]: question.proposal };
}
