import { join } from "node:path";
import { withSession } from "../src/agents/session.ts";
import { findChange } from "../src/agents/tangseng/examine/find-change.ts";
import { placeChange } from "../src/agents/tangseng/examine/place-change.ts";
import type { Subject } from "../src/agents/tangseng/examine/types.ts";
import { findTargets, withinLimits } from "../src/agents/tangseng/validate.ts";
import { warmUp } from "../src/agents/warm-up.ts";
import { readConfig, withConfig } from "../src/run/config.ts";
import { EventLog } from "../src/run/events.ts";
import { readJson } from "../src/run/files.ts";
import type { ExamineOptions, PinOptions, RunHooks, VerifyOptions } from "../src/run/options.ts";
import type { RunRecord } from "../src/run/record.ts";
import { newRunId, workFolderFor } from "../src/run/work-folder.ts";
import { findRoot } from "../src/run/workspace/index.ts";

/** Looks for a difference in behaviour between two files or two folders. */
export async function verify(options: VerifyOptions, hooks: RunHooks = {}): Promise<RunRecord> {
  return examine(await findChange(options.before, options.after, options.cwd), options, hooks);
}

/** Writes tests for what the files do today. */
export async function pin(options: PinOptions, hooks: RunHooks = {}): Promise<RunRecord> {
  const events = new EventLog(hooks.onEvent);
  const targets = await findTargets(options.paths, options.cwd, "pin", events);
  return examine(await withinLimits(targets, events), options, hooks, events);
}

/** Runs the examination graph, without checkpoints: starting again costs less than keeping them. */
export async function examine(
  subject: Subject,
  asked: ExamineOptions,
  { signal, onEvent }: RunHooks = {},
  events: EventLog = new EventLog(onEvent),
): Promise<RunRecord> {
  const [began, startedAt, id] = [performance.now(), new Date().toISOString(), newRunId()];
  const { root, files, change } = subject;
  const options = withConfig(asked, subject.config ?? (await readConfig(root)));
  // An original may be an unpacked release or an installed package, which is no place for results.
  const home = change ? findRoot(options.cwd, options.cwd) : root;
  const work = workFolderFor(options, home, id);
  const present = [...new Set(files.map((file) => change?.renames?.[file] ?? file))];

  return withSession(
    { id, root, files: present, options, work, events, signal, restore: subject.restore },
    async (master) => {
      subject.onToolchain?.(master.stage.places.toolchain);
      if (change) placeChange(root, master.stage.workspace.original, change, files);
      const judge = warmUp(master, files, change ? 2 : 1);
      try {
        await work.claim([...present.map((file) => join(root, file)), ...(change ? [change.location] : [])], events);
        events.emit({ type: "start", id, workDir: work.path });
        const { examineGraph } = await import("./examine.ts");
        const graph = examineGraph({ ...subject, id, startedAt, began, options, master, judge });
        const state = await graph.compile({ name: change ? "verify" : "pin" }).invoke({ cosmetic: [] });
        const record = await readJson<RunRecord>(state.record);
        events.emit({ type: "end", status: record.status, summary: record.summary });
        return record;
      } catch (error) {
        throw signal?.aborted ? signal.reason : error;
      } finally {
        await judge.close();
      }
    },
  ).finally(() => work.close());
}
