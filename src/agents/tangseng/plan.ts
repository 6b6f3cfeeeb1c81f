import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { lacksCommand } from "../../judge/by-command.ts";
import { relatedTests } from "../../languages/across.ts";
import { withoutProbe } from "../../languages/adapter.ts";
import type { ProjectPath, Workspace } from "../../languages/types.ts";
import { defaults } from "../../run/options.ts";
import { count, someOf } from "../../run/words.ts";
import { reading, useTool } from "../tools.ts";
import type { Batch, Run } from "./run.ts";

/** Batches that run at once. Each keeps about two processes busy, and waits on them in turn. */
export const poolSize: number = Math.min(8, Math.max(3, Math.floor(availableParallelism() / 2)));

/** In a package most tests reach most modules, so to run them all for each would take quadratic time. */
const mostTestsPerBatch: number = 4;

/** Splits the scope into batches, and tells the user what will happen. */
export async function planBatches(run: Run): Promise<Batch[]> {
  const { manifest, master } = run;
  const { workspace, sandbox, events } = master.stage;
  const { agentCommand, hasModel, testCommand, budget, maxRetries = defaults.maxRetries } = manifest.options;
  const readable = Object.keys(manifest.hashes).filter((file) => !(file in manifest.skipped));
  const unjudged = testCommand ? [] : withoutProbe(readable);
  const files = readable.filter((file) => !unjudged.includes(file));
  const blocked: Batch[] =
    unjudged.length > 0
      ? [{ id: "0", files: unjudged, projectTests: [], budgetMs: 0, obstacle: lacksCommand(unjudged) }]
      : [];
  if (files.length === 0) return blocked;
  const batches: Batch[] = [];
  const groups: Pick<Batch, "files" | "wishes">[] = hasModel
    ? await (await import("./kin.ts")).groupForModel(run, files)
    : (agentCommand ? [files] : files.map((file) => [file])).map((group) => ({ files: group }));
  for (const { files: group, wishes } of groups) {
    const projectTests = await useTool(master, "related_tests", reading(workspace.original), () =>
      relatedTests(workspace, group, groups.length > 1 ? mostTestsPerBatch : undefined),
    );
    const budgetMs = budget ?? (agentCommand ? defaults.budget : budgetBySize(group, workspace.original));
    batches.push({ id: String(batches.length + 1), files: group, projectTests, budgetMs, wishes });
  }

  const estimateSeconds = estimate(batches, workspace.original);
  const testFiles = new Set(batches.flatMap((batch) => batch.projectTests)).size;
  const attack = withoutProbe(files).length < files.length ? "Bajie attacks the result, " : "";
  const message = [
    `Plan: ${agentCommand ? "your agent" : "Wukong"} rewrites ${someOf(files)}, ${attack}Sha Seng reports.`,
    `Up to ${count(maxRetries + 1, "attempt")}, ${judgedBy(workspace, testFiles)} (sandbox: ${sandbox.backend}).`,
    `Estimated time: ${inWords(estimateSeconds)}${agentCommand ? ", plus the agent's" : hasModel ? ", plus the model's" : ""}.`,
  ].join(" ");
  events.emit({ type: "plan", message, files, estimateSeconds });
  return [...batches, ...blocked];
}

export function judgedBy({ testFrameworks, other }: Workspace, testFiles: number): string {
  const frameworks = Object.values(testFrameworks).filter(Boolean).join(" and ");
  const judges = [
    frameworks && `by ${frameworks} with ${count(testFiles, "test file")} of yours`,
    other && "by the exit code of your test command",
  ];
  return `judged ${judges.filter(Boolean).join(", and ")}`;
}

/** A second for each 5 kB, which is about 125 lines. */
function budgetBySize(files: ProjectPath[], original: string): number {
  return Math.min(defaults.budget, Math.max(defaults.leastRulesBudget, 200 * kilobytes(files, original)));
}

function kilobytes(files: ProjectPath[], original: string): number {
  return files.reduce((sum, file) => sum + statSync(join(original, file)).size / 1000, 0);
}

function estimate(batches: Batch[], original: string): number {
  const seconds = batches.map(({ files, projectTests, budgetMs }) => {
    return (1 + budgetMs / 1000) * files.length + kilobytes(files, original) / 15 + projectTests.length;
  });
  return Math.ceil(2 + seconds.reduce((sum, each) => sum + each, 0) / Math.min(poolSize, batches.length));
}

function inWords(seconds: number): string {
  return `about ${seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`}`;
}
