import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { isSecretFile } from "../../../sandbox/secrets.ts";
import { promptText } from "../../run/assets.ts";
import type { Agent } from "../agent.ts";
import { reading, useTool } from "../tools.ts";
import type { Document, PhaseCard } from "./types.ts";

/** The task, in the same words for a model and for an outside agent. */
export function briefOf({ workflow, phase, mode, goal, instruction, filter = {} }: PhaseCard): string {
  const bounds = Object.entries(filter).map(([field, values]) => `${field} is ${values.join(" or ")}`);
  const scope = bounds.length > 0 ? `Add, change or remove only items whose ${bounds.join(" and whose ")}. ` : "";
  return [
    `# Task card\n\nWorkflow: ${workflow.name}\nPhase: ${phase.name}\nMode: ${mode}\nArtifact: ${phase.artifact}`,
    goal ? `The user's goal: ${goal}` : [],
    mode === "revision"
      ? `Revise the artifact as it stands. ${scope}Keep every other item, and every id, exactly as it is.`
      : [],
    instruction ? `The user's instruction: ${instruction}` : [],
  ]
    .flat()
    .join("\n\n");
}

/** All that the phase is given to read, by its path in an outside agent's folder. */
export function materialsOf(agent: Agent, card: PhaseCard): Promise<Document[]> {
  const { workflow, phase, input, earlier, prepared, current } = card;
  const schema = phase.schema ? [join(workflow.folder, phase.schema)] : [];
  return useTool(agent, "read_input", reading(...schema), async () => {
    const found = new Map<string, string>();
    const add = (folder: string, file: string, text: string): void => {
      let name = join(folder, file);
      for (let serial = 2; found.has(name) || name === phase.artifact; serial++)
        name = join(folder, `${serial}-${file}`);
      if (!isSecretFile(file)) found.set(name, text);
    };
    for (const path of schema) add("", "schema.json", await readFile(path, "utf8"));
    for (const { name, text } of input.inputs) add("inputs", basename(name), text);
    for (const { name, text } of earlier) add("artifacts", basename(name), text);
    for (const [name, data] of Object.entries(prepared)) add("prepared", name, Buffer.from(data).toString());
    if (input.memory.length > 0) add("", "memory.json", JSON.stringify(input.memory, null, 1));
    if (current !== undefined) found.set(phase.artifact, current);
    return [...found].map(([name, text]) => ({ name, text }));
  });
}

export function disciplePrompt(name: "model" | "agent" | "pick"): string {
  return promptText(`disciple-${name}`);
}
