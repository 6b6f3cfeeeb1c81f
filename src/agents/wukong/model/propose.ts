import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { languageOf } from "../../../languages/syntax-of.ts";
import type { Sources } from "../../../languages/types.ts";
import { contextOf, type Part } from "../../../rewrite/parts/part.ts";
import type { Agent } from "../../agent.ts";
import { blocksIn } from "../../models/answer.ts";
import { PromptTooLong } from "../../models/errors.ts";
import { bothEnds, fenced, instructions } from "../../models/prompt.ts";
import { vaultOf } from "../../models/vault.ts";
import { converseWithSkills } from "../../skills/to-model.ts";
import { proposalFrom, refused } from "./proposal.ts";
import { smallerUnits } from "./smaller.ts";
import type { Proposal, Unit } from "./types.ts";

/** What all the calls of one round share. */
export interface Brief {
  agent: Agent;
  model: BaseChatModel;
  /** Every file of the batch, as last verified. */
  texts: Sources;
  goals: string[];
}

/** Asks about one unit, in smaller ones if the model cannot take it whole. None come back if it changes nothing. */
export async function propose(brief: Brief, unit: Unit, hasContext: boolean = true): Promise<Proposal[]> {
  const { agent, model } = brief;
  // A model with no room for the context has none for tools either.
  const tools = hasContext ? undefined : [];
  const system = instructions(unit.sweep ? "across" : "rewrite");
  const conversation = { system, question: request(brief, unit, hasContext), tools };
  const answer = await converseWithSkills(agent, model, conversation).catch((error: unknown) => {
    if (error instanceof PromptTooLong) return error;
    throw error;
  });
  if (answer instanceof PromptTooLong) {
    const fresh = { ...unit, retry: undefined };
    if (hasContext && request(brief, fresh, false) !== request(brief, unit, true)) return propose(brief, fresh, false);
    const smaller = smallerUnits(fresh, brief.texts);
    if (smaller.length === 0 && hasContext) return propose(brief, fresh, false);
    if (smaller.length === 0) return [{ unit, steps: [], adds: [], overflow: answer.message }];
    const proposals: Proposal[] = [];
    for (const each of smaller) proposals.push(...(await propose(brief, each, false)));
    return proposals;
  }

  const text = vaultOf(agent.stage).reveal(answer.text);
  const blocks = blocksIn(text);
  if (!blocks || answer.ending === "cut-off") return [refused(unit, "The answer was cut off.")];
  if (blocks.length === 0) return /\bUNCHANGED\b/.test(text) ? [] : [refused(unit, "The answer holds no fenced code.")];
  // A model may write anything. What no parser or formatter can take is one bad answer, and not the end of the run.
  return proposalFrom(brief, unit, blocks).catch((error: unknown) => {
    agent.stage.signal?.throwIfAborted();
    return [refused(unit, `The answer could not be used. ${String(error)}`)];
  });
}

/** What is the same for every unit comes first, to lengthen the prefix that a provider can cache. */
function request({ agent, texts, goals }: Brief, { parts, retry, advice, sweep }: Unit, hasContext: boolean): string {
  const goal = `Goal: ${goals.join("; ")}.`;
  const failure = fenced(bothEnds(vaultOf(agent.stage).hide(retry?.failure ?? ""), 1500));
  if (retry?.output)
    return [goal, "Your last answer:", retry.output, "Mend it. It was rejected:", failure].join("\n\n");
  const show = (part: Part): string => {
    const source = hasContext && !sweep ? languageOf(part.file)?.parse(texts[part.file] ?? "") : undefined;
    const context = source && vaultOf(agent.stage).hide(contextOf(part, source));
    const what = { function: `\`${part.scope}\` in`, lines: "only these lines of", file: "all of" }[part.kind];
    const around = context ? `For reference only, from ${part.file}:\n${fenced(context)}\n\n` : "";
    return `${around}Rewrite ${what} ${part.file}:\n${fenced(part.text)}`;
  };
  const shared =
    parts.length > 1 && !sweep ? "These repeat each other. Keep the shared code in one file, and import it." : [];
  const warning = retry ? `Your last answer was refused:\n${failure}` : [];
  const review = advice && hasContext ? `A reviewer's instructions. Your own rules come first:\n${fenced(advice)}` : [];
  return [goal, shared, parts.map(show), review, warning].flat().join("\n\n");
}
