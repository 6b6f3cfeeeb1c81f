import type { Changes, GoalOptions } from "../../goal/types.ts";
import type { Agent } from "../agent.ts";
import { auditor } from "../auditor/index.ts";
import { reviewer } from "../reviewer/index.ts";
import type { Announcement } from "../subagent.ts";
import { type Note, readNote } from "../tools.ts";
import type { PursueCard, PursuitPaths } from "../wukong/goal/types.ts";
import { wukong } from "../wukong/index.ts";

type Flow = GoalOptions["flow"];

/** Has Wukong make one attempt. In the full flow the reviewer writes instructions for the first. */
export async function attemptGoal(master: Agent, card: PursueCard, flow?: Flow): Promise<Announcement<PursuitPaths>> {
  if (card.attempt > 1 || !takesPart(master, "reviewer", flow)) return master.call(wukong.pursue, card);
  const changes = card.base ? await readNote(master, card.base) : {};
  const review = await master.until(card.deadline, (timed) => timed.call(reviewer.advise, { ...card, changes }));
  return master.call(wukong.pursue, { ...card, advice: review?.advice });
}

interface AuditRequest extends Pick<PursueCard, "goal" | "deadline"> {
  flow?: Flow;
  /** An attempt's `paths.candidate`. */
  candidate: Note<Changes>;
  /** Files not to show, such as the agreed tests. */
  except?: string[];
}

/**
 * The auditor's objection to work that passed its tests. He has no way to pass any: without an objection the tests'
 * verdict stands, as it does in the simple flow, past the deadline, and after an answer that cannot be read.
 */
export async function auditChanges(master: Agent, request: AuditRequest): Promise<string | undefined> {
  const { goal, flow, candidate, except = [], deadline } = request;
  if (!takesPart(master, "auditor", flow)) return undefined;
  const files = Object.keys(await readNote(master, candidate)).filter((file) => !except.includes(file));
  const found = await master.until(deadline, (timed) => timed.call(auditor.auditGoal, { files, goal, candidate }));
  return found?.verdict === "revise" ? found.summary : undefined;
}

function takesPart(master: Agent, role: "reviewer" | "auditor", flow: Flow = "simple"): boolean {
  return flow !== "simple" && master.stage.models?.[role] !== undefined;
}
