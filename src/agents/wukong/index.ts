import type { Sources } from "../../languages/types.ts";
import { stepsFromChange, withoutSteps } from "../../rewrite/index.ts";
import type { RewriteRequest } from "../../rewrite/types.ts";
import type { OutsideAgent } from "../../run/options.ts";
import type { Agent } from "../agent.ts";
import { type Announcement, subagent, type TaskCard } from "../subagent.ts";
import { readNote, readOriginals } from "../tools.ts";
import { announceDraft, type Draft, replay } from "./draft.ts";
import { applyRules } from "./embedded.ts";
import { pursue } from "./goal/index.ts";

export interface RewriteCard extends TaskCard, Omit<RewriteRequest, "file" | "text"> {
  /** What to call the draft. */
  name: string;
  attempt: number;
  /** Stands in for the rules. `wishes` is `--rules` in the user's own words. */
  outside?: OutsideAgent & { wishes?: string[] };
  retry?: { previous: Draft; failure: string };
}

interface DropCard extends TaskCard {
  name: string;
  from: Draft;
  steps: string[];
  byRules: boolean;
}

export const wukong = subagent("wukong", { rewrite, drop, pursue });

async function rewrite(card: RewriteCard, agent: Agent): Promise<Announcement<Draft>> {
  const originals = await readOriginals(agent, card.files);
  const answer = card.outside
    ? await (await import("./outside.ts")).askOutsideAgent(agent, card, card.outside, originals)
    : await applyRules(agent, card, originals);
  return announceDraft(agent, card.name, answer);
}

/** The same draft without some of its steps. */
async function drop(card: DropCard, agent: Agent): Promise<Announcement<Draft>> {
  const originals = await readOriginals(agent, card.files);
  const account = await readNote(agent, card.from.account);
  if (card.byRules) {
    // A rule's edits are against the text that the steps before it left, so the later ones go too.
    const steps = account.steps.slice(
      0,
      account.steps.findIndex(({ id }) => card.steps.includes(id)),
    );
    return announceDraft(agent, card.name, { ...account, steps, candidate: replay(originals, steps) });
  }
  const candidate: Sources = {};
  for (const [file, text] of Object.entries(await readNote(agent, card.from.candidate))) {
    const rest = withoutSteps(file, originals[file] ?? "", text, card.steps);
    if (rest !== originals[file]) candidate[file] = rest;
  }
  const steps = Object.entries(candidate).flatMap(([file, text]) => stepsFromChange(file, originals[file] ?? "", text));
  return announceDraft(agent, card.name, { ...account, steps, candidate });
}
