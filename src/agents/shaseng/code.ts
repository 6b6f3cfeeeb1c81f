import { existsSync } from "node:fs";
import { join } from "node:path";
import { makePatch, type PatchedFile } from "../../../reports/index.ts";
import type { Changes } from "../../goal/types.ts";
import { encodeSource } from "../../languages/source.ts";
import type { ProjectPath } from "../../languages/types.ts";
import type { Agent } from "../agent.ts";
import { readFile, writeFile } from "../tools.ts";

/** code/ and changes.patch, in the encoding that each file had. */
export async function saveCode(
  agent: Agent,
  folder: string,
  files: ProjectPath[],
  changes: Changes,
): Promise<PatchedFile[]> {
  const saved: PatchedFile[] = [];
  for (const path of new Set([...files, ...Object.keys(changes)])) {
    const [source, text] = [join(agent.stage.workspace.original, path), changes[path]];
    const before = existsSync(source) ? await readFile(agent, source) : undefined;
    const written = typeof text === "string" ? encodeSource(path, text, before ?? new Uint8Array()) : undefined;
    const after = text === undefined ? before : written;
    if (after) await writeFile(agent, join(folder, "code", path), after);
    if (before || after) saved.push({ path, before, after });
  }
  await writeFile(agent, join(folder, "changes.patch"), makePatch(saved));
  return saved;
}
