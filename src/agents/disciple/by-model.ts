import * as z from "zod";
import { UsageError } from "../../run/errors.ts";
import { count } from "../../run/words.ts";
import type { Agent } from "../agent.ts";
import { blocksIn } from "../models/answer.ts";
import { converse } from "../models/converse.ts";
import { lacksTools } from "../models/no-tools.ts";
import { fenced, outcomeText } from "../models/prompt.ts";
import { type Tool, tool } from "../models/tool.ts";
import { allTools } from "../models/toolbox.ts";
import { vaultOf } from "../models/vault.ts";
import { withMcpTools } from "../skills/mcp.ts";
import { runScript } from "../skills/script.ts";
import { skillTools } from "../skills/tools.ts";
import { useTool } from "../tools.ts";
import { briefOf, disciplePrompt, materialsOf } from "./brief.ts";
import { faultList } from "./draft.ts";
import { guidingSkill, skillsOf } from "./guide.ts";
import { Progress } from "./progress.ts";
import type { Document, Outcome, PhaseCard } from "./types.ts";

/** Characters of material in the first question, and in one reading. */
const room: number = 40_000;

/** A model does the phase, and is sent back for as long as something is missing and turns are left. */
export async function workByModel(agent: Agent, card: PhaseCard): Promise<Outcome> {
  const { stage } = agent;
  const { artifact, maxTurns } = card.phase;
  const model = stage.models?.wukong;
  if (!model) throw new UsageError(`The phase "${card.phase.name}" needs a model (--model) or --agent-command.`);
  const vault = vaultOf(stage);
  const originals = await materialsOf(agent, card);
  const materials = originals.map(({ name, text }) => ({ name, text: vault.hide(text) }));
  const unshown = beyondRoom(materials);
  const progress = new Progress(card);
  const reveal = (text: string): string => vault.reveal(text, originals.map((each) => each.text).join("\n"));

  // A model that has no tools is handed what it would have read, and has its work verified for it.
  let isHandedAll = false;
  const handOver = async (): Promise<string> => {
    isHandedAll = true;
    return [
      `## Your guide\n\n${await progress.readGuide(agent)}`,
      ...unshown.map(shown),
      `Call no tools. Answer with the whole of ${artifact} in one fenced block.`,
    ].join("\n\n");
  };
  let [answers, hasCalled] = [0, false];
  const hear = async (words: string, hasCalls: boolean): Promise<string | undefined> => {
    answers++;
    hasCalled ||= hasCalls;
    // Some servers drop the tools without a word.
    const needsHanding = !isHandedAll && !hasCalls && (lacksTools(stage, model) || (!hasCalled && answers > 1));
    if (needsHanding) return handOver();
    const block = artifactIn(words, artifact, progress.faults?.length !== 0);
    const text = block === undefined ? undefined : reveal(`${block}\n`);
    if (text !== undefined && text !== progress.text) await progress.save(agent, text);
    if (hasCalls) return undefined;
    if (isHandedAll && !progress.faults) await progress.verify(agent);
    const { missing } = progress;
    if (missing.length === 0) return undefined;
    stage.events.emit({ type: "notice", message: `${card.phase.name} is sent back: ${missing[0]}` });
    return `You are not done.\n${faultList(missing)}`;
  };

  const question = [
    briefOf(card),
    ...materials.map((each) =>
      unshown.includes(each)
        ? `${each.name} has ${count(each.text.length, "character")}: use read_input.`
        : shown(each),
    ),
    ...(lacksTools(stage, model) ? [await handOver()] : []),
    `You may answer ${count(maxTurns, "time")}.`,
  ].join("\n\n");
  const system = `${agent.role.prompt}\n\n${disciplePrompt("model")}`;
  const tools = [
    ...phaseTools(card, progress, materials, reveal),
    ...skillTools(skillsOf(card)),
    ...allTools(new Set()),
  ];
  const { ending } = await withMcpTools(agent, (more) =>
    converse(agent, model, { system, question, tools: [...tools, ...more], maxTurns, acts: true, hear }),
  );

  const { text, missing } = progress;
  if (text !== undefined && missing.length === 0) return { text };
  const failure =
    ending === "cut-off"
      ? "The model's answer was cut off at its limit on output."
      : `The limit of ${count(maxTurns, "turn")} was reached.`;
  return { failure, faults: missing };
}

function phaseTools(
  card: PhaseCard,
  progress: Progress,
  materials: Document[],
  reveal: (text: string) => string,
): Tool[] {
  const guide = tool("read_guide", "Reads the rules of this phase.", z.object({}), (agent) =>
    progress.readGuide(agent),
  );
  const input = tool(
    "read_input",
    "Reads an input, an earlier artifact or a prepared file, from a character on.",
    z.object({ name: z.string(), from: z.int().min(0).optional() }),
    (agent, { name, from = 0 }) =>
      useTool(agent, "read_input", [], () => {
        const text = materials.find((each) => each.name === name)?.text;
        if (text === undefined) return `Choose from: ${materials.map((each) => each.name).join(", ")}.`;
        const rest = text.length > from + room ? `\n(Read on from ${from + room}.)` : "";
        return text.slice(from, from + room).toWellFormed() + rest;
      }),
  );
  const script = tool(
    "run_script",
    "Runs a script of the guide's skill: [python3, node or sh, its path, ...arguments].",
    z.object({ command: z.array(z.string()).min(1), stdin: z.string().optional() }),
    async (agent, { command, stdin = JSON.stringify(card.input) }) => {
      try {
        return outcomeText(await runScript(agent, guidingSkill(card), command, stdin));
      } catch (error) {
        if (error instanceof UsageError) return error.message;
        throw error;
      }
    },
  );
  const save = tool(
    "save_artifact",
    "Saves a short artifact. Write a long one as a fenced block instead.",
    z.object({ text: z.string() }),
    (agent, { text }) => progress.save(agent, reveal(text)).then(() => "Saved. It is not verified yet."),
  );
  const verify = tool("verify_artifact", "Checks the artifact as last saved.", z.object({}), (agent) =>
    progress.verify(agent),
  );
  return [{ ...guide, room: Infinity }, { ...input, room: Infinity }, script, save, verify];
}

/** The block under the artifact's name. While a draft is awaited, the longest block will do. */
function artifactIn(answer: string, artifact: string, isAwaited: boolean): string | undefined {
  const blocks = blocksIn(answer) ?? [];
  const named = blocks.findLast(({ label }) => label.includes(artifact));
  return (named ?? (isAwaited ? blocks.sort((a, b) => b.code.length - a.code.length)[0] : undefined))?.code;
}

function beyondRoom(materials: Document[]): Document[] {
  let left = room;
  return materials.filter(({ text }) => {
    if (text.length > left) return true;
    left -= text.length;
    return false;
  });
}

function shown({ name, text }: Document): string {
  return `${name}\n${fenced(text)}`;
}
