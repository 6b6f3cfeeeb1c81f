import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Agent } from "../../agents/agent.ts";
import { readingOriginals, useTool } from "../../agents/tools.ts";
import { checkGuardrails } from "../../judge/guardrails/index.ts";
import type { GuardrailName, GuardrailResult } from "../../judge/types.ts";
import { readSources } from "../../languages/source.ts";
import { hashFiles } from "../../run/workspace/index.ts";
import type { Changes } from "../types.ts";

/** The others hold a refactor to its aim. A feature or a speed-up may drop a comment, or add complexity. */
const fitting: GuardrailName[] = [
  "originals-unchanged",
  "secrets",
  "sensitive-words",
  "invented-import",
  "undefined-name",
  "placeholder",
];

/** Each guardrail that fits `develop` and `optimize`, whether it holds or not. An added file is new in every line. */
export function guardChanges(
  master: Agent,
  changes: Changes,
  { sensitiveWords = [] }: { sensitiveWords?: string[] } = {},
): Promise<GuardrailResult[]> {
  const scope = Object.keys(changes);
  return useTool(master, "guardrails", readingOriginals(master, scope), ({ job }) => {
    const { workspace } = job;
    const written = Object.entries(changes).flatMap(([file, text]) => (text === null ? [] : [[file, text] as const]));
    const old = written.map(([file]) => file).filter((file) => existsSync(join(workspace.original, file)));
    return checkGuardrails({
      context: job,
      original: readSources(workspace, old),
      candidate: Object.fromEntries(written),
      scope,
      originalHashes: hashFiles(workspace.original, scope),
      sensitiveWords,
      only: fitting,
    });
  });
}
