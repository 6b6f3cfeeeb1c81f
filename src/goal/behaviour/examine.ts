import { cp, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { Agent } from "../../agents/agent.ts";
import { bajie } from "../../agents/bajie/index.ts";
import { blankFindings } from "../../agents/tangseng/examine/blank-findings.ts";
import { treeOf } from "../../agents/tangseng/examine/folder-change.ts";
import { placeChange } from "../../agents/tangseng/examine/place-change.ts";
import { sortChanges, type Tree } from "../../agents/tangseng/examine/sort-changes.ts";
import { plan } from "../../agents/tangseng/examine/steps.ts";
import type { Change, Subject } from "../../agents/tangseng/examine/types.ts";
import { poolSize } from "../../agents/tangseng/plan.ts";
import { readNote, readNotes, useTool, writeNote } from "../../agents/tools.ts";
import { openJudge } from "../../judge/index.ts";
import type { Judgement } from "../../judge/types.ts";
import { withoutProbe } from "../../languages/adapter.ts";
import { encodeSource, readSource } from "../../languages/source.ts";
import type { ProjectPath } from "../../languages/types.ts";
import { sha256, writeAtomically } from "../../run/files.ts";
import { defaults } from "../../run/options.ts";
import { removeScratch } from "../../run/scratch.ts";
import type { Changes } from "../types.ts";
import type { BehaviourRequest } from "./types.ts";

export interface Examined {
  /** Absent if no code that callers run has changed. */
  judgement?: Judgement;
  doubts: string[];
  notes: string[];
}

/** Every attempt waits for the search, so it gets less than a lone `verify` does. */
export const usualBudgetMs: number = 6000;

/** The examination behind `verify` and `gate`, for changes that exist only as text, in a session that is open. */
export async function examineChanges(
  master: Agent,
  changes: Changes,
  request: BehaviourRequest,
  kept: ProjectPath[] = [],
): Promise<Examined> {
  const { stage } = master;
  const { root, original, scratch } = stage.workspace;
  const foreign = withoutProbe(Object.keys(changes));
  const code = Object.fromEntries(Object.entries(changes).filter(([file]) => !foreign.includes(file)));
  const location = await mkdtemp(join(scratch, "..", "examined-"));
  try {
    const before = treeOf(original, "");
    const { files, change } = sortChanges(before, changed(before, code), location) as Required<Subject>;
    const { doubts, notes } = change;
    if (files.length === 0) return { doubts, notes };

    // The session's snapshot stays as it is for every other role.
    const needsCopy =
      foreign.length > 0 || Object.entries(code).some(([file, text]) => text === null || !before.hashes.has(file));
    const snapshot = needsCopy ? join(location, "original") : original;
    if (needsCopy) {
      await cp(original, snapshot, { recursive: true, verbatimSymlinks: true });
      for (const file of [...foreign, ...Object.keys(change.addedData)]) await put(snapshot, file, changes[file]);
      placeChange(root, snapshot, { ...change, addedData: {} }, files);
    }
    const examiner = new Agent({
      ...stage,
      workspace: needsCopy ? { ...stage.workspace, original: snapshot } : stage.workspace,
      places: { ...stage.places, original: [snapshot] },
      signal: AbortSignal.any([stage.signal, request.signal].filter((each) => each !== undefined)),
    });
    return { judgement: await attack(examiner, files, change, request, kept), doubts, notes };
  } finally {
    await removeScratch(location);
  }
}

async function attack(
  master: Agent,
  changedFiles: ProjectPath[],
  change: Change,
  { mayChange, seed = defaults.seed, budgetMs = usualBudgetMs }: BehaviourRequest,
  kept: ProjectPath[],
): Promise<Judgement | undefined> {
  const isGate = mayChange !== undefined;
  const { targets = {}, candidate: edited } = await plan({ master, files: changedFiles, change, isGate: true }, true);
  if (Object.keys(targets).length === 0 || !edited) return undefined;
  const unchanged = kept.filter((file) => !(file in targets));
  const candidate = { ...(await readNote(master, edited)) };
  for (const file of unchanged) [targets[file], candidate[file]] = [[], readSource(master.stage.workspace, file)];
  const [files, note] = [Object.keys(targets), await writeNote(master, "candidate", candidate)];
  // Without an agreed impact this is `optimize`, whose callers are the benchmark and the tests.
  const manner = { renames: change.renames, mayAdd: true, isGate, knowsCallers: !isGate };
  const judge = openJudge(master.job, files);
  try {
    const { paths } = await master.call(bajie.examine, {
      name: `attempts/${sha256(JSON.stringify(candidate)).slice(0, 12)}`,
      files,
      targets,
      candidate: note,
      newTests: change.newTests && (await writeNote(master, "new-tests", change.newTests)),
      manner,
      seed,
      budgetMs,
      polish: 0,
      atOnce: poolSize,
    });
    const added = Object.keys(candidate).filter((file) => !files.includes(file));
    const findings = [...(await readNotes(master, paths.findings)), ...added.map(blankFindings)];
    // The loop runs the project's tests itself. Here they only vouch for code that the search did not reach.
    const hasGaps = !isGate && findings.some(({ gaps }) => gaps.length > 0);
    const projectTests = hasGaps ? [...new Set(Object.values(targets).flat())] : [];
    const judgement = await useTool(master, "judge", [], () =>
      judge.judge({ candidate, findings, testsFolder: paths.tests, projectTests, isGate }),
    );
    if (judgement.status === "same")
      await master.call(bajie.publish, { files, findings: paths.findings, setAside: judgement.setAside });
    return judgement;
  } finally {
    await judge.close();
  }
}

function changed(before: Tree, changes: Changes): Tree {
  const hashes = new Map(before.hashes);
  const written = new Map<ProjectPath, Buffer>();
  for (const [file, text] of Object.entries(changes)) {
    if (text === null) {
      hashes.delete(file);
      continue;
    }
    const bytes = Buffer.from(encodeSource(file, text, hashes.has(file) ? before.read(file) : new Uint8Array()));
    written.set(file, bytes);
    hashes.set(file, sha256(bytes));
  }
  return { ...before, hashes, read: (file) => written.get(file) ?? before.read(file) };
}

async function put(folder: string, file: ProjectPath, text: string | null | undefined): Promise<void> {
  await rm(join(folder, file), { force: true });
  if (typeof text === "string") await writeAtomically(join(folder, file), text);
}
