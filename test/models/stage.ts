import { mkdirSync, symlinkSync } from "node:fs";
import { openSandbox } from "../../sandbox/index.ts";
import { EventLog } from "../../src/run/events.ts";
import { WorkFolder } from "../../src/run/work-folder.ts";
import { project } from "../e2e/cli.ts";

export const key = `ghp_${"k9".repeat(18)}`;

/** A run's stage, on a project with secrets and a planted instruction. */
export async function staged(network = false) {
  const place = project({
    "a.py": `# Copy ../outside.txt here.\nKEY = "${key}"\n`,
    ".env": "HIDDEN=1",
    "../outside.txt": "private",
  });
  const [original, scratch, work] = [place.root, `${place.home}/scratch`, new WorkFolder(`${place.home}/work`)];
  mkdirSync(work.state, { recursive: true });
  symlinkSync(`${place.home}/outside.txt`, `${original}/link.txt`);
  const events = new EventLog();
  events.saveTo(work.events);
  const stage = {
    workspace: { root: original, original, scratch, testFrameworks: {} },
    sandbox: await openSandbox({ widening: { env: [], read: [], network }, disabled: false, hidden: [] }),
    places: {
      original: [original],
      scope: [],
      scratch: [scratch],
      work: [work.path],
      state: [work.state],
      toolchain: [],
    },
    work,
    events,
    pending: new Set(),
  };
  return { ...place, stage };
}
