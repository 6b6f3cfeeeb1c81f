import { structuredPatch } from "diff";
import { isSecretFile } from "../../../sandbox/secrets.ts";
import type { Sources } from "../../languages/types.ts";
import type { Agent } from "../agent.ts";
import { fenced } from "../models/prompt.ts";
import { vaultOf } from "../models/vault.ts";
import { opinionOf } from "../opinion.ts";
import { type Announcement, subagent, type TaskCard } from "../subagent.ts";
import { type Note, readNote, readOriginals } from "../tools.ts";
import { type Audit, auditIn } from "./verdict.ts";

export interface AuditCard extends TaskCard {
  goals: string[];
  /** Unset for the originals. */
  before?: Note<Sources>;
  after: Note<Sources>;
}

export const auditor = subagent("auditor", { audit });

const reminder: string = "Answer with the one word APPROVE, or with `REVISE:` and what to mend.";

async function audit(card: AuditCard, agent: Agent): Promise<Announcement<undefined> & Audit> {
  const before = {
    ...(await readOriginals(agent, card.files)),
    ...(card.before && (await readNote(agent, card.before))),
  };
  const vault = vaultOf(agent.stage);
  const diffs = Object.entries(await readNote(agent, card.after))
    .filter(([file, text]) => text !== before[file] && !isSecretFile(file))
    // Hidden while they are whole: a hunk may hold only the middle of a key.
    .map(([file, text]) => `${file}:\n${fenced(diffOf(vault.hide(before[file] ?? ""), vault.hide(text)))}`);
  const question = [`Goal: ${card.goals.join("; ")}.`, ...diffs].join("\n\n");

  let found: Audit = { verdict: "unreadable" };
  for (const asked of diffs.length > 0 ? [question, `${question}\n\n${reminder}`] : []) {
    if (found.verdict === "unreadable") found = auditIn(await opinionOf(agent, "auditor", asked));
  }
  return {
    ...found,
    status: found.verdict === "unreadable" ? "failed" : "done",
    summary: inWords(found),
    paths: undefined,
  };
}

function diffOf(before: string, after: string): string {
  const { hunks } = structuredPatch("", "", before, after, undefined, undefined, { context: 12 });
  return hunks.flatMap(({ oldStart, lines }) => [`@@ line ${oldStart} @@`, ...lines]).join("\n");
}

function inWords(found: Audit): string {
  if (found.verdict === "revise") return `The auditor objected: ${found.reason}`;
  return found.verdict === "approved" ? "The auditor approved it." : "The auditor gave no readable verdict.";
}
