import { join } from "node:path";
import { openCache } from "../src/gate/cache.ts";
import type { Engine } from "../src/gate/compare.ts";
import { conclude } from "../src/gate/conclude.ts";
import type { Evidence } from "../src/gate/evidence.ts";
import { openReader } from "../src/gate/git/contents.ts";
import type { GateOptions } from "../src/gate/options.ts";
import { gateRecord } from "../src/gate/record.ts";
import { type Scope, scopeOf } from "../src/gate/scope.ts";
import { type Survey, survey } from "../src/gate/survey.ts";
import type { GateRecord } from "../src/gate/types.ts";
import { inSeconds } from "../src/run/duration.ts";
import { EventLog, type Listener } from "../src/run/events.ts";
import type { RunHooks } from "../src/run/options.ts";
import { resultPath } from "../src/run/runs.ts";
import { newRunId, type WorkFolder, workFolderFor } from "../src/run/work-folder.ts";

/** Checks all that changed since the merge base, by the base's own tests and policy. */
export async function gate(options: GateOptions, { signal, onEvent }: RunHooks = {}): Promise<GateRecord> {
  const [began, startedAt, id] = [performance.now(), new Date().toISOString(), newRunId()];
  const events = new EventLog(onEvent);
  signal?.throwIfAborted();
  const change = await survey(options);
  const scope = scopeOf(change);
  const cache = await openCache(change);
  const work = workFolderFor(options, change.repository.root, id);
  try {
    await work.claim([], events);
    events.emit({ type: "start", id, workDir: work.path });
    const installed = new Set<string>();
    const relay: Listener = (event) => void (event.type === "start" || event.type === "end" || events.emit(event));
    const evidence =
      cache.found ?? (await inquire(change, scope, engineFor(change, work, installed, { signal, onEvent: relay })));
    signal?.throwIfAborted();
    if (!cache.found) await cache.save(evidence, [...installed]);

    const conclusion = conclude(change, scope, evidence, cache.found !== undefined);
    const seconds = inSeconds(performance.now() - began);
    const record = gateRecord(change, evidence.runs, conclusion, { id, startedAt, seconds, workDir: work.path });
    await work.write(resultPath(work.path), `${JSON.stringify(record, null, 2)}\n`);
    events.emit({ type: "end", status: record.status, summary: record.summary });
    return record;
  } finally {
    work.close();
  }
}

/** LangGraph is loaded only here, which an answer from the cache is spared. */
async function inquire(change: Survey, scope: Scope, engine: Engine): Promise<Evidence> {
  const { repository, disk, before, after, spans } = change;
  const versions = new Set([before, after, ...spans.flatMap((span) => [span.before, span.after])]);
  const [read, { gateGraph }] = await Promise.all([openReader(repository, disk, [...versions]), import("./gate.ts")]);
  const graph = gateGraph({ ...change, ...scope, read }, engine).compile({ name: "gate" });
  return (await graph.invoke({ sorted: [] })).evidence;
}

/** Each run of the engine keeps its tests and report in a folder of its own, and adds what it could read to `installed`. */
function engineFor({ options, policy }: Survey, work: WorkFolder, installed: Set<string>, hooks: RunHooks): Engine {
  let runs = 0;
  return async (subject) => {
    const { examine } = await import("./start-examination.ts");
    const workDir = join(work.path, "checks", String(++runs));
    const strength = options.strength || policy.mutationScore !== undefined;
    const onToolchain = (paths: string[]): void => {
      for (const path of paths) installed.add(path);
    };
    return examine({ ...subject, onToolchain }, { ...options, workDir, strength }, hooks);
  };
}
