import { join } from "node:path";
import type { Findings } from "../../explore/types.ts";
import type { SetAside } from "../../judge/types.ts";
import { adapterOf } from "../../languages/adapter.ts";
import type { TestFile } from "../../languages/types.ts";
import { uniqueBy } from "../../run/collections.ts";
import type { Agent } from "../agent.ts";
import { writeFile } from "../tools.ts";

/** Writes the suites, and their shared support files once. */
export async function saveSuites(agent: Agent, folder: string, all: Findings[], setAside: SetAside[]): Promise<void> {
  const files = uniqueBy(
    all.flatMap((findings) => findings.tests),
    ({ path }) => path,
  );
  for (const file of files) await writeFile(agent, join(folder, file.path), withSkips(file, setAside));
}

/** A test that the judge set aside stays in the suite as a skip that gives the reason. */
export function withSkips({ path, text }: TestFile, setAside: SetAside[]): string {
  const reasons = new Map<string, string>();
  for (const { id, reason } of setAside) {
    const parts = id.split("::");
    if (parts[0] === path) reasons.set(parts.at(-1) ?? "", reason);
  }
  return reasons.size > 0 ? (adapterOf(path).withSkips?.(text, reasons) ?? text) : text;
}
