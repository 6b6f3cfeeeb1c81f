import { structuredPatch } from "diff";
import { isSecretFile } from "../../../sandbox/secrets.ts";
import type { Changes } from "../../goal/types.ts";
import type { Sources } from "../../languages/types.ts";
import type { Agent } from "../agent.ts";
import { fenced } from "../models/prompt.ts";
import { vaultOf } from "../models/vault.ts";
import { inPieces, opinionOf } from "../opinion.ts";
import { type Announcement, subagent, type TaskCard } from "../subagent.ts";
import { type Note, readingOriginals, readNote, readOriginals, useTool } from "../tools.ts";
import { goalPrompt } from "../wukong/goal/brief.ts";
import { plainText } from "../wukong/goal/version.ts";
import { type Audit, auditIn, together } from "./verdict.ts";

interface AuditCard extends TaskCard {
  goals: string[];
  /** Unset for the originals. */
  before?: Note<Sources>;
  after: Note<Sources>;
}

interface GoalAuditCard extends TaskCard {
  goal: string;
  candidate: Note<Changes>;
}

interface Diff {
  file: string;
  lines: string[];
}

export const auditor = subagent("auditor", { audit, auditGoal });

/** Less of a diff than this cannot be judged. */
const fewestLines: number = 10;
const reminder: string = "Answer with the one word APPROVE, or with `REVISE:` and what to mend.";

async function audit(card: AuditCard, agent: Agent): Promise<Announcement<undefined> & Audit> {
  const before = {
    ...(await readOriginals(agent, card.files)),
    ...(card.before && (await readNote(agent, card.before))),
  };
  return auditTexts(agent, card.goals, before, await readNote(agent, card.after));
}

/** A file that is added or removed is compared with an empty one. */
async function auditGoal(
  { files, goal, candidate }: GoalAuditCard,
  agent: Agent,
): Promise<Announcement<undefined> & Audit> {
  const changes = await readNote(agent, candidate);
  const before = await useTool(agent, "read_source", readingOriginals(agent, files), ({ stage }) =>
    Object.fromEntries(files.map((file) => [file, plainText(stage.workspace.original, file) ?? ""])),
  );
  const after = Object.fromEntries(files.map((file) => [file, changes[file] ?? ""]));
  return auditTexts(agent, [goal], before, after, goalPrompt("auditor"));
}

async function auditTexts(
  agent: Agent,
  goals: string[],
  before: Sources,
  after: Sources,
  system?: string,
): Promise<Announcement<undefined> & Audit> {
  const vault = vaultOf(agent.stage);
  const diffs = Object.entries(after)
    .filter(([file, text]) => text !== before[file] && !isSecretFile(file))
    // Hidden while they are whole: a hunk may hold only the middle of a key.
    .map(([file, text]) => ({ file, lines: diffOf(vault.hide(before[file] ?? ""), vault.hide(text)) }));

  const ask = async (shown: Diff[]): Promise<Audit> => {
    const code = shown.map(({ file, lines }) => `${file}:\n${fenced(lines.join("\n"))}`);
    const question = [`Goal: ${goals.join("; ")}.`, ...code].join("\n\n");
    const first = auditIn(await opinionOf(agent, "auditor", question, system));
    if (first.verdict !== "unreadable") return first;
    return auditIn(await opinionOf(agent, "auditor", `${question}\n\n${reminder}`, system));
  };
  const found = together(diffs.length > 0 ? await inPieces(diffs, smaller, ask) : []);
  return {
    ...found,
    status: found.verdict === "unreadable" ? "failed" : "done",
    summary: inWords(found),
    paths: undefined,
  };
}

function diffOf(before: string, after: string): string[] {
  const { hunks } = structuredPatch("", "", before, after, undefined, undefined, { context: 12 });
  return hunks.flatMap(({ oldStart, lines }) => [`@@ line ${oldStart} @@`, ...lines]);
}

/** File by file, and then by halves. */
function smaller(diffs: Diff[]): Diff[][] {
  if (diffs.length > 1) return diffs.map((diff) => [diff]);
  return diffs.flatMap(({ file, lines }) => {
    const middle = Math.floor(lines.length / 2);
    if (middle < fewestLines) return [];
    return [lines.slice(0, middle), lines.slice(middle)].map((half) => [{ file, lines: half }]);
  });
}

function inWords(found: Audit): string {
  if (found.verdict === "revise") return `The auditor objected: ${found.reason}`;
  return found.verdict === "approved" ? "The auditor approved it." : "The auditor gave no readable verdict.";
}
