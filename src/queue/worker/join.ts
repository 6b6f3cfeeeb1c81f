import { randomUUID } from "node:crypto";
import { withSession } from "../../agents/session.ts";
import { useTool } from "../../agents/tools.ts";
import { runTests } from "../../goal/acceptance/index.ts";
import { isSourceFile } from "../../languages/layout.ts";
import { EventLog } from "../../run/events.ts";
import type { RunOptions } from "../../run/options.ts";
import { someOf } from "../../run/words.ts";
import { WorkFolder } from "../../run/work-folder.ts";
import { Conflict } from "./patches.ts";
import type { Job } from "./types.ts";

/** Patches that were each verified alone may clash, so their acceptance tests run again on the copy that holds them all. */
export async function checkJoin(
  { branches, deliveries }: Job,
  options: RunOptions & { workDir: string },
  signal?: AbortSignal,
): Promise<void> {
  for (const { id, acceptance, passed } of branches) {
    if (!acceptance) continue;
    const written = deliveries.filter(({ file, patch }) => isSourceFile(file) && !patch.isDelete);
    const files = [...new Set(written.filter((each) => each.id === id).map(({ file }) => file))];
    const place = { root: options.cwd, work: new WorkFolder(options.workDir), events: new EventLog() };
    const { tests, summary } = await withSession({ id: randomUUID(), files, options, signal, ...place }, (master) =>
      useTool(master, "judge", [], ({ job }) => runTests(job, acceptance, {})),
    );
    const passing = new Set(tests.filter(({ outcome }) => outcome === "passed").map((test) => test.id));
    const lost = passed.filter((test) => !passing.has(test));
    if (lost.length === 0) continue;
    const names = someOf(branches.map((branch) => branch.id));
    throw new Conflict(
      `The patches of ${names} do not work together: ${someOf(lost)} passed for ${id} alone. ${summary}`,
    );
  }
}
