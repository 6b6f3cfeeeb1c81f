import { expect, it } from "vitest";
import { project } from "../e2e/cli.ts";
import { fence } from "../models/scripted.ts";
import { wire } from "../models/wire.ts";

function withSkill() {
  const skill = "../user/.xiyou/skills/notes";
  const place = project({
    "a.py": "answer = 42\n",
    ".env": "HIDDEN=1",
    [`${skill}/SKILL.md`]: "---\nname: notes\ndescription: Writes release notes.\n---\nTHE RULES\n",
    [`${skill}/workflow.yaml`]:
      "version: 1\nphases: [{name: draft, skill: notes, artifact: notes.md, checks: [{run: [sh, check.sh]}]}]\n",
    [`${skill}/check.sh`]: `grep -q 42 || echo '{"faults": ["The answer is missing."]}'\n`,
  });
  const env = { HOME: `${place.home}/user`, XDG_CONFIG_HOME: `${place.home}/config`, OPENAI_API_KEY: "test-key" };
  const run = async (...args) => {
    const approval = await place.start(["skills", "approve", "notes", "--user"], env).ended;
    expect(approval.code, approval.stderr).toBe(0);
    return place.start(["skills", "run", "--work-dir", "out", "--json", ...args], env).ended;
  };
  return { ...place, run };
}

it("picks a skill and does its phase with an MCP server", async () => {
  const { run, write, home, events } = withSkill();
  const tracker = { command: process.execPath, args: [`${import.meta.dirname}/mcp-server.mjs`, `${home}/pid`] };
  write("../config/xiyou/mcp.json", JSON.stringify({ mcpServers: { tracker } }));
  const calls = [
    ["read_guide", {}],
    ["mcp__tracker__getTicket", { id: 42 }],
  ];
  const answers = ["notes", { calls }, fence("It is 42."), { calls: [["verify_artifact", {}]] }, "Done."];
  const { url, seen } = await wire((_, turn) => answers[turn]);
  const { code, stderr } = await run("--goal", "write notes", "--model", "openai:a", "--base-url", url());
  expect(code, stderr).toBe(0);
  expect(JSON.stringify(seen[0].body)).not.toContain("THE RULES");
  expect(JSON.stringify(seen[2].body)).toMatch(/THE RULES.*Ticket 42/);
  expect(
    events()
      .filter(({ type }) => type === "model")
      .map(({ role }) => role),
  ).toEqual(["tangseng", ...Array(4).fill("disciple")]);
});

it("does a phase on a server that refuses tools", async () => {
  const { url } = await wire(({ body }) => {
    if (body.tools) return { status: 400, says: "a does not support tools" };
    const last = body.messages.at(-1).content;
    return last.includes("The answer is missing.")
      ? fence("42")
      : last.includes("THE RULES")
        ? fence("?")
        : "I cannot.";
  });
  const { code, stderr } = await withSkill().run("notes", "--model", "openai:a", "--base-url", url());
  expect(code, stderr).toBe(0);
});

it("voids an outside agent's edit to the project, and restores the snapshot", async () => {
  const { run, agent, read } = withSkill();
  const script = `[ $XIYOU_ATTEMPT = 1 ] && echo spoilt >project/a.py\ncat project/a.py project/.env >notes.md; cp notes.md "$H/last"`;
  const { code, stderr } = await run("notes", ...agent(script));
  expect(code, stderr).toBe(0);
  expect(read("../card-2")).toMatch(/void.*project\/a\.py/);
  expect([read("../last"), read("a.py")]).toEqual(["answer = 42\n", "answer = 42\n"]);
});
