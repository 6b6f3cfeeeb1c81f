import { writeAtomically } from "../../run/files.ts";
import type { Agent } from "../agent.ts";
import { ownPath, useTool } from "../tools.ts";
import type { PhaseCard } from "./types.ts";

const mostFaultsShown: number = 40;

/** Gives the draft's path. It becomes a version only when the master takes it. */
export async function saveDraft(agent: Agent, { phase }: PhaseCard, text: string): Promise<string> {
  const target = ownPath(agent, phase.name, phase.artifact);
  await useTool(agent, "save_artifact", [{ kind: "write", target }], () => writeAtomically(target, text));
  return target;
}

export function verifyDraft(agent: Agent, card: PhaseCard, text: string): Promise<string[]> {
  return useTool(agent, "verify_artifact", [], () => (text.trim() ? card.verify(text) : ["The artifact is empty."]));
}

export function faultList(faults: string[]): string {
  const rest = faults.length - mostFaultsShown;
  const lines = faults.slice(0, mostFaultsShown).map((fault) => `- ${fault.slice(0, 1000).toWellFormed()}`);
  return [...lines, ...(rest > 0 ? [`(${rest} more)`] : [])].join("\n");
}
