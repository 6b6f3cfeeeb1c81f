import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { HTTPException } from "hono/http-exception";
import type { RunEvent } from "../run/events.ts";
import { refuseNewerRun } from "../run/formats.ts";
import type { AnyManifest } from "../run/manifest.ts";
import { isTaskFolder, runsFolder, stateFolder } from "../run/runs.ts";
import { someOf } from "../run/words.ts";
import { isLocked, isMadeHere } from "../run/work-folder.ts";
import type { RunDetail, RunSummary } from "./api.ts";
import { fileIn, jsonIn } from "./files.ts";
import type { Jobs, RunningJob } from "./jobs.ts";
import { readLog } from "./log.ts";

/** What a work folder says of its run, whether or not a process works on it. */
interface Facts extends Omit<RunSummary, "id" | "state" | "canCancel" | "approval"> {
  /** Why it stopped short. */
  failure?: string;
}

/** The project's runs, whoever started them. */
export class Runs {
  private readonly known: Map<string, { version: string; facts: Facts }> = new Map();

  constructor(
    private readonly root: string,
    private readonly jobs: Jobs,
  ) {}

  /** Undefined for all but a work folder that a run made here. */
  find(given: string): string | undefined {
    const id = this.jobs.find(given)?.id ?? given;
    const folder = join(runsFolder(this.root), id);
    return fileIn(runsFolder(this.root), [id, stateFolder, "lock"]) && isMadeHere(folder) ? folder : undefined;
  }

  folderOf(id: string): string {
    const folder = this.find(id);
    if (!folder) throw new HTTPException(404, { message: `No run is called "${id}".` });
    return folder;
  }

  isBusy(id: string): boolean {
    const folder = this.find(id);
    return this.jobs.find(id)?.isOver === false || (folder !== undefined && isLocked(folder));
  }

  /** Newest first. */
  async list(): Promise<RunSummary[]> {
    const home = runsFolder(this.root);
    const saved = (existsSync(home) ? readdirSync(home) : []).filter((id) => this.find(id));
    const unapproved = this.jobs.active().flatMap(({ id, approval }) => (approval ? id : []));
    const runs: RunSummary[] = [];
    // One folder that is damaged, or is being removed, must not hide the others.
    for (const id of new Set([...saved, ...unapproved]))
      runs.push(...(await this.summary(id).then(Array.of<RunSummary>, () => [])));
    return runs.sort((a, b) => b.startedAt.localeCompare(a.startedAt));
  }

  async summary(given: string): Promise<RunSummary> {
    const job = this.jobs.find(given);
    const id = job?.id ?? given;
    // Asked first: a run that ends in between has then left its result.
    const isBusy = this.isBusy(id);
    const isUnborn = job && !job.hasStarted && !this.find(id);
    const { failure, ...facts } = isUnborn ? factsOfJob(job) : await this.facts(this.folderOf(id));
    const canCancel = job?.isOver === false;
    const run = { ...facts, id, canCancel, canResume: facts.canResume && !isBusy };
    if (job?.job.call === "verify") run.workflow = "verify";
    if (job?.approval) return { ...run, state: "waiting", approval: job.approval, summary: job.approval };
    if (run.question && !canCancel) return { ...run, state: "waiting", summary: run.question.text, canResume: false };
    if (isBusy) return { ...run, state: "running", status: undefined, question: undefined };
    if (run.status) return { ...run, state: "finished" };
    return { ...run, state: "interrupted", summary: failure ?? job?.error ?? "It was interrupted." };
  }

  manifest(folder: string): Promise<AnyManifest | undefined> {
    return jsonIn<AnyManifest>(folder, `${stateFolder}/run.json`);
  }

  private async facts(folder: string): Promise<Facts> {
    const version = ["events.jsonl", "result.json", `${stateFolder}/run.json`]
      .map((name) => statSync(join(folder, name), { throwIfNoEntry: false }))
      .map((stats) => `${stats?.size} ${stats?.mtimeMs}`)
      .join();
    const known = this.known.get(folder);
    if (known?.version === version) return known.facts;

    try {
      refuseNewerRun(folder);
    } catch (error) {
      const [failure, startedAt] = [(error as Error).message, statSync(folder).mtime.toISOString()];
      return { workflow: "unknown", title: "", summary: "", startedAt, failure, canResume: false };
    }
    const [manifest, record] = [await this.manifest(folder), await jsonIn<RunDetail["record"]>(folder, "result.json")];
    const events = (await readLog(folder)).map(({ event }) => event);
    const last = events.at(-1);
    const facts: Facts = {
      // Only the workflows that can be resumed name themselves before they end.
      workflow:
        (manifest?.workflow === "skill" && manifest.options.name) || manifest?.workflow || record?.workflow || "check",
      title: titleOf(manifest?.options ?? {}) || someOf(filesOf(record, events)),
      status: record?.status,
      summary: record?.summary ?? events.findLast((event) => "summary" in event)?.summary ?? "",
      failure: last?.type === "end" ? last.summary : undefined,
      startedAt: manifest?.startedAt ?? record?.startedAt ?? events[0]?.time ?? statSync(folder).mtime.toISOString(),
      seconds: record?.seconds,
      question: !record && manifest && "question" in manifest ? manifest.question : undefined,
      // A task's run is for a worker to take up again.
      canResume: manifest?.root === this.root && !isTaskFolder(folder) && (!record || record.status === "error"),
    };
    this.known.set(folder, { version, facts });
    return facts;
  }
}

function factsOfJob({ job: { call, options }, startedAt, error }: RunningJob): Facts {
  const workflow = String(options.name ?? call);
  return { workflow, title: titleOf(options), summary: "", startedAt, failure: error, canResume: false };
}

function titleOf({ goal, paths, inputs }: { goal?: string; paths?: string[]; inputs?: string[] }): string {
  return goal ?? someOf(paths ?? inputs ?? []);
}

function filesOf(record: RunDetail["record"], events: RunEvent[]): string[] {
  if (record?.workflow === "skill") return record.inputs;
  return record?.files?.map(({ path }) => path) ?? events.find((event) => "files" in event)?.files ?? [];
}
