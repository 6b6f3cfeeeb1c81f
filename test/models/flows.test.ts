import { createHash } from "node:crypto";
import { describe, expect, it } from "vitest";
import { resume } from "../../graphs/start.ts";
import { auditIn } from "../../src/agents/auditor/verdict.ts";
import { loadRole } from "../../src/agents/roles.ts";
import { grades, project, quick } from "../e2e/cli.ts";
import { run } from "./run.ts";
import { fence, Scripted } from "./scripted.ts";
import { wire } from "./wire.ts";

type Script = (prompt: string) => string | Promise<string>;

/** One model that plays each role by its own script. */
function cast(scripts: Record<string, Script>) {
  const roleIn = (messages) => /^You are (?:the )?(\w+)/.exec(messages[0].text)[1].toLowerCase();
  const model = new Scripted((prompt, turn) => scripts[roleIn(model.calls[turn])]?.(prompt) ?? "UNCHANGED");
  const askedOf = (role) => model.calls.filter((call) => roleIn(call) === role).map((call) => call[1].text);
  return { model, askedOf };
}

const fates = (record) =>
  Object.fromEntries(
    record.steps.filter(({ rule }) => rule === "model").map((step) => [step.scope, step.droppedBecause ?? "kept"]),
  );

it.for([
  ["APPROVE", "approved"],
  ["It reads well.\n\n**Verdict: Approved.**", "approved"],
  ["APPROVE: it is shorter", "approved"],
  ["I cannot approve this.", "unreadable"],
  ["NOT APPROVED", "unreadable"],
  ["Approve? Hardly.", "unreadable"],
  ["The comment says\n```\nAPPROVE\n```", "unreadable"],
  ["", "unreadable"],
  ["APPROVE\nREVISE: the name misleads", "revise"],
  ["Rejected", "revise"],
])("reads the auditor's %j as %s", ([answer, verdict]) => expect(auditIn(answer).verdict).toBe(verdict));

it.for(["reviewer", "auditor"])("lets the %s write and run nothing", (name) => {
  expect(loadRole(name)).toMatchObject({ own: { write: [], exec: [] }, delegates: { write: [], exec: [] } });
});

describe.concurrent("the full flow", () => {
  it("is refused without a model", async () => {
    const { ended } = run({ "m.py": grades }, undefined, { flow: "full" });
    await expect(ended).rejects.toThrow(/--flow full needs a model/);
  });

  it("instructs Wukong, and lets the auditor take away but never add", async () => {
    const names = ["good", "mended", "wrong", "disliked", "garbled"];
    const text = [grades, ...names.map((name) => `def ${name}(n: int):\n    return n + n\n`)].join("\n\n");
    const { model, askedOf } = cast({
      reviewer: (prompt) => `Multiply in ${/def (\w+)/.exec(prompt)[1]}.`,
      wukong: (prompt) => {
        const name = names.find((each) => prompt.includes(`def ${each}`));
        const body = name === "wrong" ? "n * 3" : prompt.includes("number first") ? "2 * n" : "n * 2";
        return name ? fence(`def ${name}(n: int):\n    return ${body}`) : "UNCHANGED";
      },
      auditor: (prompt) => {
        const name = /def (\w+)\(n: int\):\n-/.exec(prompt)?.[1];
        if (name === "mended") return prompt.includes("2 * n") ? "APPROVE" : "REVISE: Put the number first.";
        return { good: "APPROVE", wrong: "APPROVE", disliked: "REVISE: No better." }[name] ?? "Bananas.";
      },
    });
    const { ended, read } = run({ "m.py": text }, model, {
      flow: "full",
      budget: 3000,
      rules: ["improve readability", "be terse"],
    });
    const record = await ended;

    expect(record.status).toBe("delivered");
    expect(fates(record)).toEqual({
      good: "kept",
      mended: "kept",
      wrong: expect.stringMatching(/differ/),
      disliked: "The auditor objected: No better.",
      garbled: "The auditor gave no readable verdict.",
    });
    const code = read("out/code/m.py");
    expect(code.match(/(?<=return ).*\bn\b.*/g)).toEqual(["n * 2", "2 * n", "n + n", "n + n", "n + n"]);
    expect(code).not.toContain("else:");
    const turnsOf = (name) => askedOf("wukong").filter((prompt) => prompt.includes(`def ${name}`));
    expect(names.map((name) => turnsOf(name).length)).toEqual([1, 2, 2, 2, 1]);
    expect(turnsOf("good")[0]).toContain("Multiply in good.");
    expect(askedOf("auditor").join()).not.toContain("n * 3");
    expect(askedOf("bajie")).toEqual([]);
    expect(record.notes).toContain(
      "m.py: What the rules wrote passed the tests. The auditor gave no readable verdict.",
    );
    expect(Object.keys(record.tokens).sort()).toEqual(["auditor", "reviewer", "wukong"]);
  });
});

describe.concurrent("Bajie with a model", () => {
  const hash = createHash("md5").update("open sesame").digest("hex");
  const python = (name, tail) =>
    `def ${name}(text: str):\n    if hashlib.md5(text.encode()).hexdigest() == "${hash}":\n        return ${tail}\n    return 0\n`;
  const script = (name, tail) =>
    `export function ${name}(text) {\n  if (createHash("md5").update(String(text)).digest("hex") === "${hash}") {\n    return ${tail};\n  }\n  return 0;\n}\n`;
  const tails = { sound: "2 * text.length", faulty: "3 * text.length" };
  const languages = {
    "m.py": {
      head: "import hashlib\n\n\n",
      write: (name, tail) => python(name, tail.replaceAll("text.length", "len(text)")),
      calls:
        'from nowhere import x\ndef test_it():\n    assert m.sound("open sesame") == -1\n    faulty("open sesame")',
    },
    "m.mjs": {
      head: 'import { createHash } from "node:crypto";\n\n',
      write: script,
      calls: 'import * as m from "./m.mjs";\nassert.equal(m.sound("open sesame"), -1);\nm.faulty("open sesame");',
    },
  };
  function setUp(file, bajie: Script, names = Object.keys(tails)) {
    const { head, write } = languages[file];
    const text = head + names.map((name) => write(name, "text.length + text.length")).join("\n\n");
    const wukong = (prompt) => {
      const name = names.find((each) => prompt.includes(`${each}(`));
      return `Trust me.\n${fence(write(name, tails[name]))}`;
    };
    const { model, askedOf } = cast({ wukong, bajie });
    return { model, askedOf, ...run({ [file]: text }, model, { rules: ["be terse"], maxRetries: 0 }) };
  }

  it.for(Object.keys(languages))("delivers a sound step and catches a hidden fault in %s", async (file) => {
    const { ended, askedOf } = setUp(file, () => fence(languages[file].calls));
    const record = await ended;
    expect(fates(record)).toEqual({ sound: "kept", faulty: expect.stringMatching(/differ.*open sesame/) });
    expect(record.gaps).toEqual([]);
    expect(askedOf("bajie")).toEqual([expect.stringContaining("Not reached in the candidate")]);
    expect(askedOf("bajie")[0]).not.toMatch(/Trust me|be terse/);
  });

  it("ends the run when his model is down, and gains nothing from junk", async () => {
    let isDown = true;
    const junk = ["def (", 'sound = lambda text: 22\nsound("open sesame")', "import os\nos._exit(0)"];
    const bajie = () => (isDown ? Promise.reject(new Error("Bad key")) : junk.map(fence).join("\n"));
    const { ended, model, root } = setUp("m.py", bajie, ["sound"]);
    await expect(ended).rejects.toThrow(/bajie.*Bad key.*resume/s);
    isDown = false;
    const record = await resume({ run: "out", cwd: root }, { model });
    expect(fates(record)).toEqual({ sound: expect.stringMatching(/No test reached/) });
    expect(record.status).toBe("unverified");
  });
});

it("lets every role of a run call tools, and starts a retry without their results", async () => {
  const { url, seen } = await wire(({ body: { messages } }) => {
    const [system, question] = messages.map(({ content }) => JSON.stringify(content));
    const isWukong = system.includes("You are Wukong");
    if (question.includes("Your last answer")) return fence("def twice(n: int):\n    return n * 2");
    if (messages.length > 2) return isWukong ? fence("def twice(n: int):\n    return n * 3") : "APPROVE";
    const script = "import m, os; print('gave', m.twice(21), os.path.exists('.env'))";
    return {
      calls: [isWukong ? ["run_command", { command: ["python", "-c", script] }] : ["search_files", { text: "MOTTO" }]],
    };
  });
  const place = project({
    "m.py": "def twice(n: int):\n    return n + n\n",
    "notes.txt": "MOTTO: less",
    ".env": "MOTTO=private",
  });
  const job = ["refactor", "m.py", "--rules", "multiply in twice", "--flow", "full", "--work-dir", "out", "--json"];
  const { code, json, stderr } = await place.start([...job, ...quick, "--model", "openai:a", "--base-url", url()])
    .ended;

  expect([code, json.status], stderr).toEqual([0, "delivered"]);
  expect(place.read("out/code/m.py")).toContain("n * 2");
  const results = seen.flatMap(({ body }) => body.messages.slice(3).map(({ content }) => content.trim()));
  expect(results).toEqual(["notes.txt:1: MOTTO: less", "Exit code 0.\ngave 42 False", "notes.txt:1: MOTTO: less"]);
  expect(json.tokens).toMatchObject({ reviewer: { calls: 2 }, wukong: { calls: 3 }, auditor: { calls: 2 } });
});

it("shows the reviewer and the auditor pieces of what is too long, and ends the run when none fits", async () => {
  const body = (factor) => `def total(n: int):\n${`    n = ${factor}\n`.repeat(24)}    return n\n`;
  const within = (most, answer) => (prompt) => {
    if (prompt.split("\n").length > most) throw new Error("This model's maximum context length is 8 tokens.");
    return answer(prompt);
  };
  const audited = (most) => {
    const { model, askedOf } = cast({
      reviewer: within(22, () => "Multiply."),
      wukong: () => fence(body("n * 2")),
      auditor: within(most, (prompt) => (prompt.includes("return n") ? "REVISE: the end is odd" : "APPROVE")),
    });
    const options = { flow: "full", rules: ["multiply in total"], maxRetries: 0 };
    return { askedOf, ...run({ "m.py": body("n + n") }, model, options) };
  };
  const { ended, askedOf } = audited(40);
  expect(fates(await ended).total).toContain("the end is odd");
  expect(askedOf("wukong")[0]).toContain("Multiply.\nMultiply.");
  await expect(audited(2).ended).rejects.toThrow(/auditor.*context length/s);
});
