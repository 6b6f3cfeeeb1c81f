import { styleOf } from "../../languages/style-of.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { Sources } from "../../languages/types.ts";
import { rewrite } from "../../rewrite/index.ts";
import type { Agent } from "../agent.ts";
import { readingOriginals, useTool } from "../tools.ts";
import type { Answer } from "./draft.ts";
import type { RewriteCard } from "./index.ts";

/** Wukong's own mind: the rules, less the steps that were rejected. */
export function applyRules(agent: Agent, card: RewriteCard, originals: Sources): Promise<Answer> {
  const { files, rules, only, excluded, spared, taken } = card;
  const warn = (message: string): void => agent.stage.events.emit({ type: "warning", message });
  return useTool(agent, "apply_rules", readingOriginals(agent, files), async ({ job }) => {
    const answer: Answer = { candidate: {}, steps: [], leftovers: [] };
    for (const [file, text] of Object.entries(originals)) {
      if (!languageOf(file)) continue;
      const style = await styleOf(job, file, text, warn);
      const rewritten = await rewrite({ file, text, rules, only, excluded, spared, taken }, style, job.workspace);
      if (rewritten.text !== text) answer.candidate[file] = rewritten.text;
      answer.steps.push(...rewritten.steps);
      answer.leftovers.push(...rewritten.leftovers);
    }
    return answer;
  });
}
