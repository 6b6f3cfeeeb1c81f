import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { AIMessage } from "@langchain/core/messages";
import { describe, expect, it } from "vitest";
import { Agent } from "../../src/agents/agent.ts";
import { CapReached, ModelError } from "../../src/agents/models/errors.ts";
import { attemptGoal, auditChanges } from "../../src/agents/tangseng/pursue.ts";
import { readNote, writeNote } from "../../src/agents/tools.ts";
import { applyChanges, versionOf } from "../../src/agents/wukong/goal/changes.ts";
import { fence, Scripted } from "../models/scripted.ts";
import { key, staged } from "../models/stage.ts";

const sum = "def total(xs):\n    first = xs[0]\n    return first\n";
const files = {
  "src/sum.py": sum,
  "src/old.txt": "old\r\n",
  "src/test_sum.py": "from sum import total\n",
  "bench.py": "print(1)\n",
  ".gitignore": "*.log\n",
};
const bounds = { editable: ["src/**", "a.py"], locked: ["src/test_sum.py"], mayAdd: true, mayRemove: true };

async function setUp(more = {}, extra = {}) {
  const { stage, root, home } = await staged();
  applyChanges(root, { ...files, ...more });
  const master = new Agent({ ...stage, ...extra });
  const attempt = async ({ base = {}, command = "", flow = undefined, ...card } = {}) => {
    const outside = command ? { command, timeoutMs: 60_000 } : undefined;
    const common = { workflow: "develop", goal: "Make total add up", files: ["src/test_sum.py"], attempt: 1, bounds };
    const note = await writeNote(master, "base", base);
    const { status, paths } = await attemptGoal(master, { ...common, base: note, outside, ...card }, flow);
    return { status, paths, ...(await readNote(master, paths.pursuit)) };
  };
  return { attempt, master, root, home };
}

const thinking = (script, more = {}) => {
  const model = new Scripted(script);
  return setUp(more, { models: { wukong: model } }).then((rest) => ({ ...rest, model }));
};

describe("an outside agent", async () => {
  const { attempt, root, home } = await setUp();

  it("builds on the base, sees the locked tests, and leaves its litter behind", async () => {
    const base = { "src/test_sum.py": "agreed\n", "src/draft.py": "x\n", "src/sum.py": "y\n" };
    const command = `cat; git checkout -q .; cat src/test_sum.py; git checkout -q HEAD~ src/sum.py; rm src/draft.py src/old.txt
      mkdir -p src/build src/__pycache__ dist .claude; echo 1 > src/build/new.go; : > src/__init__.py
      touch src/__pycache__/a.pyc dist/a.js .claude/x .aider.chat.md run.log; git add -A; git -c user.name=a -c user.email=a@b commit -qm x`;
    const found = await attempt({ base, command, feedback: "2 failed" });
    expect(found.fault).toBeUndefined();
    expect(found.changes).toEqual({
      "src/test_sum.py": "agreed\n",
      "src/old.txt": null,
      "src/build/new.go": "1\n",
      "src/__init__.py": "",
    });
    expect(found.log).toMatch(/Make total add up.*2 failed.*agreed/s);
    expect(found.log).not.toMatch(/Keep bugs/);
  });

  it.for([
    ["echo >> bench.py", /changed bench.py, outside/],
    ["echo > notes.md", /added notes.md, outside/],
    ["rm src/test_sum.py", /removed src\/test_sum.py, which is locked/],
    ["ln -s sum.py src/link.py", /src\/link.py, a symlink/],
    ["head -c 9 /dev/zero > src/blob", /src\/blob, a binary/],
    ["yes | head -c 2000000 > src/big", /src\/big, which is over/],
    ["printf '\\377' > src/sum.py", /src\/sum.py unreadable/],
    ["echo > src/conftest.py", /conftest.py, which would change/],
    ["exit 3", /code 3/],
  ])("is void after `%s`", async ([command, fault]) => {
    expect(await attempt({ command })).toMatchObject({ status: "failed", fault: expect.stringMatching(fault) });
  });

  it("adds and removes only if it may", async () => {
    const strict = { ...bounds, mayAdd: false, mayRemove: false };
    const { fault, changes } = await attempt({ bounds: strict, command: "mv src/old.txt src/new.txt" });
    expect(fault).toMatch(/removed src\/old.txt.*added src\/new.txt/);
    expect(changes).toEqual({});
  });

  it("changes nothing by changing line ends alone", async () => {
    expect((await attempt({ command: "echo old > src/old.txt" })).status).toBe("nothing");
  });

  it("ends at the deadline, with a child in another process group", async () => {
    const child = `require("fs").writeFileSync("${home}/pid", "" + require("child_process").spawn("sleep", ["20"], {detached: true}).pid)`;
    const found = await attempt({ command: `echo x > src/sum.py; node -e '${child}'`, deadline: Date.now() + 3000 });
    expect(found).toMatchObject({ status: "failed", isLate: true });
    expect(found.changes).toEqual({});
    const pid = readFileSync(`${home}/pid`, "utf8");
    await expect.poll(() => spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout).toMatch(/^(Z|$)/);
    expect(readFileSync(`${root}/src/sum.py`, "utf8")).toBe(sum);
  });
});

describe("a model", () => {
  const edit = (old, fresh) => fence(`<<<<<<< OLD\n${old}\n=======\n${fresh}\n>>>>>>> NEW`);

  it("edits, adds and removes in plain text, and never sees a secret", async () => {
    const answer = `**src/sum.py**\n${edit("first=xs[0]", "first = sum(xs)")}\n### src/new/__init__.py\n\`\`\`\n\`\`\`\nDELETE src/old.txt`;
    const { attempt, model } = await thinking((_, turn) => (turn === 0 ? "READ .env\nREAD bench.py" : answer));
    expect((await attempt({ files: [".env"] })).changes).toEqual({
      "src/sum.py": sum.replace("xs[0]", "sum(xs)"),
      "src/new/__init__.py": "",
      "src/old.txt": null,
    });
    expect(model.prompts[1]).toContain("print(1)");
    expect(model.prompts.join()).toContain("KEY = ");
    for (const secret of [key, "HIDDEN=1"]) expect(model.prompts.join()).not.toContain(secret);
  });

  it("has a bad answer refused whole", async () => {
    const cases = [
      ["src/sum.py\n```\ndef total(", /cut off/],
      [`src/sum.py\n${fence("def total(xs):\n    # rest of the code unchanged")}`, /leaves code out/],
      [`src/sum.py\n${edit("missing", "x")}`, /nowhere/],
      [`src/sum.py\n${fence("x = 1")}\nsrc/test_sum.py\n${fence("pass")}`, /locked/],
      [`src/../../up.py\n${fence("pass")}`, /no file of the project/],
      [`src/sum.py/in.py\n${fence("pass")}`, /no folder/],
      [fence("pass"), /no path/],
      ["Done!", /no fenced code/],
    ];
    const { attempt } = await thinking((_, turn) => cases[turn][0]);
    for (const [, fault] of cases) {
      const found = await attempt();
      expect(found.fault).toMatch(fault);
      expect(found.changes).toEqual({});
    }
  });

  it("reads, searches and runs its own version", async () => {
    const tool_calls = [
      { id: "1", name: "read_file", args: { path: "src/sum.py" } },
      { id: "2", name: "search_files", args: { text: "mine" } },
      { id: "3", name: "run_command", args: { command: ["cat", "src/sum.py"] } },
    ];
    const { attempt, model } = await thinking((_, turn) =>
      turn ? "UNCHANGED" : new AIMessage({ content: "", tool_calls }),
    );
    model.bindTools = () => model;
    expect((await attempt({ base: { "src/sum.py": "mine = 1\n" } })).status).toBe("nothing");
    expect(model.calls[1].slice(-3).map(({ text }) => text.trim())).toEqual([
      "mine = 1",
      "src/sum.py:1: mine = 1",
      "Exit code 0.\nmine = 1",
    ]);
  });

  it("gets a small prompt on a large project, and on a retry only its output and the failure", async () => {
    const many = Array.from({ length: 300 }, (_, n) => [`src/m${n}.py`, `filler_${n} = 0\n`.repeat(200)]);
    const { attempt, model } = await thinking(() => "UNCHANGED", Object.fromEntries(many));
    await attempt();
    await attempt({ attempt: 2, base: { "src/sum.py": "mine = 1\n" }, feedback: "1 != 3" });
    expect(model.prompts[0]).toContain(sum);
    expect(model.prompts[0].length).toBeLessThan(27_000);
    expect(model.prompts[1]).toMatch(/mine = 1.*1 != 3/s);
    expect(model.prompts[1]).not.toMatch(/filler|import total/);
  });

  it("is cut short by the deadline, but throws at a cap or an outage", async () => {
    const slow = await thinking(() => new Promise(() => {}));
    expect((await slow.attempt({ deadline: Date.now() + 200 })).isLate).toBe(true);
    const capped = await setUp({}, { models: { wukong: slow.model }, caps: { maxTokens: 10 } });
    await expect(capped.attempt()).rejects.toThrow(CapReached);
    const down = await thinking(() => Promise.reject(new Error("down")));
    await expect(down.attempt()).rejects.toSatisfy((error) => error.constructor === ModelError);
  });

  it("is advised and audited in the full flow alone", async () => {
    const [wukong, reviewer, auditor] = [
      `src/new.py\n${fence("x = 1")}`,
      "Mind the empty list.",
      "REVISE: too little",
    ].map((answer) => new Scripted(() => answer));
    const { attempt, master } = await setUp({}, { models: { wukong, reviewer, auditor } });
    await attempt();
    const { candidate } = (await attempt({ flow: "full" })).paths;
    expect(wukong.prompts.map((prompt) => prompt.includes("Mind the empty"))).toEqual([false, true]);
    expect(await auditChanges(master, { goal: "g", candidate })).toBeUndefined();
    expect(await auditChanges(master, { goal: "g", candidate, flow: "full" })).toMatch(/too little/);
    expect(auditor.prompts).toEqual([expect.stringContaining("+x = 1")]);
  });
});

it("names a version by its contents alone, and applies none outside its folder", async () => {
  expect(versionOf({ a: "1", b: null })).toBe(versionOf({ b: null, a: "1" }));
  expect(versionOf({ a: "" })).not.toBe(versionOf({ a: null }));
  const { root } = await setUp();
  expect(() => applyChanges(root, { "../up": "" })).toThrow(/outside/);
});
