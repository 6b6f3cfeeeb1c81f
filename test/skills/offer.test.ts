import { readFileSync } from "node:fs";
import { AIMessage } from "@langchain/core/messages";
import { afterEach, expect, it, vi } from "vitest";
import { Agent } from "../../src/agents/agent.ts";
import { runAgentWithSkills } from "../../src/agents/skills/to-agent.ts";
import { converseWithSkills } from "../../src/agents/skills/to-model.ts";
import { approveSkills } from "../../src/skills/trust/approve.ts";
import { Scripted } from "../models/scripted.ts";
import { staged } from "../models/stage.ts";
import { asNewUser, put, skillText } from "./installed.ts";

afterEach(() => vi.unstubAllEnvs());

class WithTools extends Scripted {
  offered: string[] = [];
  bindTools(tools) {
    this.offered = tools.map((tool) => tool.function.name);
    return this;
  }
}

const task = { system: "Rules.", question: "Go." };

async function withSkills(amount, role = "wukong") {
  const { stage, root, home } = await staged();
  asNewUser(home);
  const names = Array.from({ length: amount }, (_, number) => `s${number}`);
  for (const name of names)
    put(`${root}/.agents/skills/${name}`, { "SKILL.md": skillText(name, "allowed-tools: Grep\n"), "ref.md": "Ref." });
  if (amount > 0) await approveSkills(root, names, {});
  const loads = () =>
    readFileSync(stage.work.events, "utf8")
      .split("\n")
      .map((line) => JSON.parse(line || "{}"))
      .flatMap((event) => (event.type === "skill" ? `${event.role} ${event.skill}/${event.file}` : []));
  return { agent: new Agent(stage).spawn(role), root, names, loads };
}

it("adds nothing to a prompt when no skill is approved", async () => {
  const { agent, root } = await withSkills(0);
  put(root, { ".agents/skills/new/SKILL.md": skillText("new") });
  const model = new WithTools(() => "Done.");
  await converseWithSkills(agent, model, task);
  expect(model.calls[0].map(({ text }) => text)).toEqual(["Rules.", "Go."]);
  expect(model.offered).toEqual(["read_file", "search_files", "run_command"]);
});

it("holds the index of 100 skills and nothing more", async () => {
  const { agent, names, loads } = await withSkills(100);
  const model = new WithTools(() => "Done.");
  await converseWithSkills(agent, model, task);
  const index = names.sort().map((name) => `- ${name}: About ${name}.`);
  const system = ["Rules.", "## Skills", readFileSync("prompts/skills/model.md", "utf8").trim(), index.join("\n")];
  expect(model.calls[0].map(({ text }) => text)).toEqual([system.join("\n\n"), "Go."]);
  expect(loads()).toEqual([]);
});

it("discloses a skill in steps, narrows the role, and refuses one that has changed since", async () => {
  const { agent, root, loads } = await withSkills(2);
  const steps = [
    ["read_file", { path: "a.py" }, /KEY/],
    ["read_skill", { name: "s0" }, /^Body of s0.\n\nOther files of this skill: ref.md$/],
    ["read_skill", { name: "s0", file: "ref.md" }, /^Ref.$/],
    ["read_skill", { name: "s0", file: "../s1/ref.md" }, /^Refused.*outside/],
    ["read_skill", { name: "s1" }, /^Refused.*has changed/],
    ["read_file", { path: "a.py" }, /^Refused.*may not call read_file/],
    ["search_files", { text: "KEY" }, /^a\.py:2/],
  ] as const;
  const model = new WithTools((_, turn) => {
    put(root, { ".agents/skills/s1/ref.md": "Edited." });
    const tool_calls = steps.map(([name, args], id) => ({ id: String(id), name, args }));
    return turn === 0 ? new AIMessage({ content: "", tool_calls }) : "Done.";
  });
  await converseWithSkills(agent, model, task);
  expect(model.calls[1].slice(3).map(({ text }) => text)).toEqual(steps.map((step) => expect.stringMatching(step[2])));
  expect(loads()).toEqual(["wukong s0/SKILL.md", "wukong s0/ref.md"]);
});

it("serves a model that cannot call tools", async () => {
  const { agent, loads } = await withSkills(2, "bajie");
  const model = new Scripted((_, turn) => ["SKILL s1", "`SKILL s1: ref.md`", "Done."][turn]);
  expect((await converseWithSkills(agent, model, task)).text).toBe("Done.");
  expect(model.prompts[2]).toMatch(/^Go\..*Body of s1.*Ref\./s);
  expect(loads()).toEqual(["bajie s1/SKILL.md", "bajie s1/ref.md"]);
});

it("puts the index on an outside agent's card, and logs what it reads", async () => {
  const { agent, root, loads } = await withSkills(2);
  const command = `card=$(cat); echo "$card"; cat $(echo "$card" | tail -n 1)`;
  const { log } = await runAgentWithSkills(agent, {
    command,
    cwd: root,
    input: "Go.\n",
    attempt: 1,
    timeoutMs: 60_000,
  });
  expect(log).toMatch(/- s0: About s0.*- s1: About s1.*Body of s1/s);
  expect(log).not.toContain("Body of s0");
  expect(loads()).toEqual(["wukong s1/SKILL.md"]);
});
