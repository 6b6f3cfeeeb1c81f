import type { Changes } from "../../../goal/types.ts";
import { someOf } from "../../../run/words.ts";
import type { Agent } from "../../agent.ts";
import type { Announcement } from "../../subagent.ts";
import { readNote, writeNote } from "../../tools.ts";
import { filesBetween } from "./changes.ts";
import type { PursueCard, Pursuit, PursuitPaths } from "./types.ts";

/** One attempt at a goal. It is `failed` if void, and `nothing` if it leaves the base as it was. */
export async function pursue(card: PursueCard, agent: Agent): Promise<Announcement<PursuitPaths>> {
  const base = card.base ? await readNote(agent, card.base) : {};
  const pursuit = await attempt(card, agent, base);
  const name = `pursuits/${card.attempt}`;
  const paths = {
    pursuit: await writeNote(agent, `${name}/pursuit`, pursuit),
    candidate: await writeNote(agent, `${name}/candidate`, pursuit.changes),
  };
  const files = filesBetween(base, pursuit.changes);
  if (pursuit.fault) return { status: "failed", summary: pursuit.fault, paths };
  if (files.length === 0) return { status: "nothing", summary: "The attempt changed nothing.", paths };
  return { status: "done", summary: `Changed ${someOf(files)}.`, paths };
}

async function attempt(card: PursueCard, agent: Agent, base: Changes): Promise<Pursuit> {
  const { outside, deadline = Infinity } = card;
  const late = { changes: base, fault: "The budget ran out during the attempt.", isLate: true };
  if (Date.now() >= deadline) return { ...late, log: "" };
  const pursuit = outside
    ? await (await import("./by-agent.ts")).pursueByAgent(agent, card, outside, base)
    : await agent.until(deadline, async (timed) => (await import("./by-model.ts")).pursueByModel(timed, card, base));
  return pursuit && !pursuit.isLate ? pursuit : { ...late, log: pursuit?.log ?? "" };
}
