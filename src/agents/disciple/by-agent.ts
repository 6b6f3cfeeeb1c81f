import { lstat, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { isSecretFile } from "../../../sandbox/secrets.ts";
import { filesUnder } from "../../run/files.ts";
import type { OutsideAgent } from "../../run/options.ts";
import { count, someOf } from "../../run/words.ts";
import type { Agent } from "../agent.ts";
import { bullets } from "../models/prompt.ts";
import { briefOf, disciplePrompt, materialsOf } from "./brief.ts";
import { faultList, verifyDraft } from "./draft.ts";
import { guidingSkill, readGuide } from "./guide.ts";
import { workInFolder } from "./in-folder.ts";
import type { Outcome, PhaseCard } from "./types.ts";

/** The user's own agent does the phase. Its reading cannot be watched, so the guide is on its card. */
export async function workByAgent(agent: Agent, card: PhaseCard, outside: OutsideAgent): Promise<Outcome> {
  const { name: phase, artifact } = card.phase;
  const guide = await readGuide(agent, card);
  const materials = await materialsOf(agent, card);
  const files = {
    ...(await guideFiles(guidingSkill(card).folder)),
    ...Object.fromEntries(materials.map(({ name, text }) => [name, text])),
  };
  const showsProject = agent.role.own.calls.includes("read_file");
  const listing = [
    "guide/: the files that the guide names",
    ...materials.map(({ name }) => name),
    ...(showsProject ? ["project/: the user's project, to read"] : []),
  ];
  const standing = [
    agent.role.prompt,
    disciplePrompt("agent"),
    briefOf(card),
    `## Your folder\n\n${bullets(listing)}`,
    `## Your guide\n\n${guide}`,
  ];

  let [faults, log]: [string[], string] = [[], ""];
  for (let attempt = 1; attempt <= card.maxRetries + 1; attempt++) {
    const feedback = attempt > 1 ? [`## Faults of attempt ${attempt - 1}\n\n${faultList(faults)}`] : [];
    const task = { ...outside, card: `${[...standing, ...feedback].join("\n\n")}\n`, attempt };
    const { text, fault, ...left } = await workInFolder(agent, { ...task, phase, artifact, files, showsProject });
    log += `--- attempt ${attempt}\n${left.log}\n`;
    if (text === undefined) faults = [fault ?? `${artifact} is missing: the agent ended without saving it.`];
    else {
      faults = await verifyDraft(agent, card, text);
      if (faults.length === 0) return { text, log };
      files[artifact] = text;
    }
    agent.stage.events.emit({ type: "verdict", files: [artifact], attempt, status: "failed", summary: someOf(faults) });
  }
  return { failure: `No artifact passed in ${count(card.maxRetries + 1, "attempt")}.`, faults, log };
}

async function guideFiles(folder: string): Promise<Record<string, string | Uint8Array>> {
  const files: Record<string, Uint8Array> = {};
  for (const path of await filesUnder(folder, (name) => name === ".git")) {
    const name = relative(folder, path);
    if (!isSecretFile(name) && (await lstat(path)).isFile()) files[join("guide", name)] = await readFile(path);
  }
  return files;
}
