import type { Sources } from "../../languages/types.ts";
import { applyEdits } from "../../rewrite/index.ts";
import type { Leftover, Step } from "../../rewrite/types.ts";
import { count, someOf } from "../../run/words.ts";
import type { Agent } from "../agent.ts";
import type { Announcement } from "../subagent.ts";
import { type Note, writeNote } from "../tools.ts";

/** Wukong's answer, in two notes: Bajie may read the code, but not the reasons. */
export interface Draft {
  /** The files that changed. */
  candidate: Note<Sources>;
  account: Note<Account>;
}

export interface Account {
  steps: Step[];
  leftovers: Leftover[];
  /** What an outside agent printed. */
  log?: string;
}

export interface Answer extends Account {
  candidate: Sources;
  /** Why the attempt is void. */
  fault?: string;
}

export async function announceDraft(agent: Agent, name: string, answer: Answer): Promise<Announcement<Draft>> {
  const { candidate, fault, ...account } = answer;
  const paths = {
    candidate: await writeNote(agent, `${name}/candidate`, candidate),
    account: await writeNote(agent, `${name}/account`, account),
  };
  const files = Object.keys(candidate);
  if (fault) return { status: "failed", summary: fault, paths };
  if (files.length === 0) return { status: "nothing", summary: "No change is left to make.", paths };
  return { status: "done", summary: `Rewrote ${someOf(files)} in ${count(account.steps.length, "step")}.`, paths };
}

/** The files that these steps change, after them. */
export function replay(originals: Sources, steps: Step[]): Sources {
  const changed: Sources = {};
  for (const { file, edits } of steps) changed[file] = applyEdits(changed[file] ?? originals[file] ?? "", edits);
  return changed;
}
