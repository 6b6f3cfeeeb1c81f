import { join } from "node:path";
import { checkSyntax } from "../../languages/across.ts";
import { adapterOf, withoutProbe } from "../../languages/adapter.ts";
import type { Sources } from "../../languages/types.ts";
import { confinedTo, stepsFromChange } from "../../rewrite/index.ts";
import { someOf } from "../../run/words.ts";
import type { Agent } from "../agent.ts";
import { bullets } from "../models/prompt.ts";
import { readNote } from "../tools.ts";
import type { Answer } from "./draft.ts";
import { applyRules } from "./embedded.ts";
import { workInCopy } from "./in-copy.ts";
import type { RewriteCard } from "./index.ts";
import { isBuildOutput, readEdits } from "./working-copy.ts";

type Outside = NonNullable<RewriteCard["outside"]>;

/** One attempt by the user's own agent. Its edits are its answer; what it prints is only logged. */
export async function askOutsideAgent(
  agent: Agent,
  card: RewriteCard,
  outside: Outside,
  originals: Sources,
): Promise<Answer> {
  const previous = card.retry ? await readNote(agent, card.retry.previous.candidate) : {};
  const { candidate, fault, log } = await attemptInCopy(agent, card, outside, previous);
  const answer: Answer = { candidate, steps: [], leftovers: [], log };
  if (fault) return { ...answer, fault };

  if (Object.keys(candidate).length === 0) {
    // An agent that quit looks like one that found nothing to do. The rules tell them apart.
    const isIdle =
      card.retry !== undefined ||
      withoutProbe(card.files).length > 0 ||
      (await applyRules(agent, card, originals)).steps.length > 0;
    return isIdle ? { ...answer, fault: "The agent ended without a change, though there is work to do." } : answer;
  }
  const [error] = await checkSyntax(agent.job, candidate);
  if (error)
    return { ...answer, fault: `The agent left a syntax error in ${error.file}, line ${error.line}: ${error.cause}.` };
  for (const [file, text] of Object.entries(candidate)) {
    const harm = adapterOf(file).objectionTo?.(file, originals[file] ?? "", text);
    if (harm) return { ...answer, fault: `The agent's ${file} ${harm}.` };
  }
  const wanted = withinBounds(candidate, originals, card.only);
  if (Object.keys(wanted).length === 0)
    return { ...answer, fault: "All that the agent changed is ruled out by --only or by `xiyou: skip`." };
  const steps = Object.entries(wanted).flatMap(([file, text]) => stepsFromChange(file, originals[file] ?? "", text));
  return { ...answer, candidate: wanted, steps };
}

function withinBounds(candidate: Sources, originals: Sources, only: string[] | undefined): Sources {
  const wanted: Sources = {};
  for (const [file, text] of Object.entries(candidate)) {
    const confined = confinedTo(file, originals[file] ?? "", text, only);
    if (confined !== originals[file]) wanted[file] = confined;
  }
  return wanted;
}

function attemptInCopy(
  agent: Agent,
  card: RewriteCard,
  { wishes, ...launch }: Outside,
  previous: Sources,
): Promise<Pick<Answer, "candidate" | "fault" | "log">> {
  const task = {
    ...launch,
    input: taskCardText(agent.role.prompt, card, wishes),
    attempt: card.attempt,
    base: previous,
  };
  return workInCopy(agent, task, async ({ copy, before, log, failure, tampering, ...traces }, caller) => {
    if (tampering) return { candidate: previous, fault: tampering, log };
    const edited = [...new Set([...Object.keys(previous), ...traces.edited])].filter(
      (file) => !isBuildOutput(file, before),
    );
    const scope = card.files.map((file) => join(copy, file));
    const refused = edited.filter((file) => caller.refusal({ kind: "write", target: join(copy, file) }, { scope }));
    const edits = await readEdits(
      agent.stage.workspace.original,
      copy,
      edited.filter((file) => card.files.includes(file)),
    );
    const trespass =
      refused.length > 0 ? `The agent changed ${someOf(refused)}, outside the files in scope.` : undefined;
    return { candidate: edits.candidate, fault: trespass ?? failure ?? edits.fault, log };
  });
}

function taskCardText(
  prompt: string,
  { files, attempt, only, retry }: RewriteCard,
  wishes: string[] | undefined,
): string {
  const goals = wishes ?? ["remove duplication", "improve readability", "apply a fitting pattern"];
  const sections = [
    prompt,
    `# Task card, attempt ${attempt}`,
    `## Files in scope\n\n${bullets(files)}`,
    `## Goals\n\n${bullets(goals)}`,
  ];
  if (only)
    sections.push(`## Change only these functions\n\n${bullets(only)}\n\nYou may add helpers and imports for them.`);
  if (retry)
    sections.push(`## Mend this failure\n\nThe files hold your last attempt, which was rejected.\n\n${retry.failure}`);
  return `${sections.join("\n\n")}\n`;
}
