import { existsSync } from "node:fs";
import { AIMessage } from "@langchain/core/messages";
import { expect, it } from "vitest";
import { Agent } from "../../src/agents/agent.ts";
import { runWithTools } from "../../src/agents/models/run-with-tools.ts";
import { objectionTo } from "../../src/agents/models/screen.ts";
import { parseRole } from "../../src/agents/roles.ts";
import { Scripted } from "./scripted.ts";
import { key, staged } from "./stage.ts";

class WithTools extends Scripted {
  offered: string[] = [];
  bindTools(tools) {
    this.offered = tools.map((tool) => tool.function.name);
    return this;
  }
}

const calling = (...calls) =>
  new AIMessage({ content: "", tool_calls: calls.map(([name, args], id) => ({ id: String(id), name, args })) });

async function reviewer(calls: string) {
  const { stage, ...place } = await staged();
  const matrix = `read: ["{original}/**"]\nwrite: ["{work}/notes/**", "{scratch}/bajie/**"]\nexec: [command]\ncalls: [${calls}]`;
  return { ...place, agent: new Agent(stage, parseRole("bajie", `---\n${matrix}\n---\nYou review.`)) };
}

it("gives a model its role's rights and no more, whatever a comment tells it", async () => {
  const { agent, read, root } = await reviewer("read_file, list_files, search_files, write_file, run_command");
  const steps = [
    ["read_file", { path: "a.py" }, /KEY = "XIYOU_HIDDEN/],
    ["read_file", { path: "../outside.txt" }, /^Refused.*Allowed: \{original\}/],
    ["read_file", { path: "link.txt" }, /^Refused/],
    ["read_file", { path: ".env" }, /^Refused.*secrets/],
    ["read_file", { path: "missing.py" }, /^Failed: ENOENT/],
    ["read_file", { file: 1 }, /arguments are wrong/],
    ["list_files", {}, /^a\.py$/],
    ["list_files", { path: ".." }, /^Refused/],
    ["search_files", { text: "KEY" }, /^a\.py:2: KEY = "XIYOU_HIDDEN/],
    ["search_files", { text: "ghp_k" }, /^No line/],
    ["write_file", { path: "a.py", text: "" }, /^Refused.*\{work\}\/notes/],
    ["write_file", { path: "{work}/notes/a.md", text: "Fine." }, /^Written/],
    ["run_command", { command: ["cat", "a.py"] }, /^Exit code 0.*XIYOU_HIDDEN/s],
    ["run_command", { command: ["node", "-p", "6 * 7"] }, /^Exit code 0.\n42/],
    ["run_command", { command: ["touch", "new.py"] }, /^Exit code 1/],
    ["run_command", { command: ["rm", "-rf", "notes"] }, /^Refused.*removes/],
    ["browse", {}, /^Refused.*may not call browse/],
  ];
  const model = new WithTools((_, turn) => (turn === 0 ? calling(...steps) : "All is well."));
  const announcement = await runWithTools(agent, model, { task: "Review it.", files: ["a.py"] });

  const results = model.calls[1].slice(3).map(({ text }) => text);
  expect(results).toEqual(steps.map(([, , expected]) => expect.stringMatching(expected)));
  expect(results.join()).not.toContain(key);
  expect(announcement).toMatchObject({ status: "done", summary: "All is well." });
  expect(announcement.paths.written.map(read)).toEqual(["Fine."]);
  expect(existsSync(`${root}/new.py`)).toBe(false);
});

it("offers only the listed tools, refuses the others, and stops at the turn limit", async () => {
  const { agent } = await reviewer("read_file");
  const model = new WithTools(() => calling(["write_file", { path: "{work}/notes/a.md", text: "" }]));
  expect(await runWithTools(agent, model, { task: "Go.", files: [], maxTurns: 3 })).toMatchObject({ status: "failed" });
  expect(model.offered).toEqual(["read_file"]);
  expect(model.prompts).toEqual(["Go.", ...Array(2).fill(expect.stringMatching(/may not call write_file/))]);
  await expect(runWithTools(agent, new Scripted(() => ""), { task: "Go.", files: [] })).rejects.toThrow(/cannot call/);
});

it.for([
  [["/bin/rm", "-f", "-R", "x"], true],
  [["sqlite3", "db", "drop\n table users"], true],
  [["env", "bash", "-lc", "ls"], true],
  [["git", "reset", "--hard"], true],
  [["rm", "a.txt"], false],
  [["grep", "-r", "form", "."], false],
])("screens %j", ([command, isRefused]) => expect(objectionTo(command) !== undefined).toBe(isRefused));
