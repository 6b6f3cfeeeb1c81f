import { describe, expect, it } from "vitest";
import { flatEvens, flatGrade, grades, gradesTest, project } from "./cli.ts";

const files = { "grades.py": grades, "tests/test_grades.py": gradesTest, ".env": "TOKEN=1\n" };
const brokenGrade = flatGrade.replace(">= 50", "> 50");
const answers = {
  good: `${flatGrade}\n\n${flatEvens}`,
  broken: `${brokenGrade}\n\n${grades.slice(grades.indexOf("def evens"))}`,
  mixed: `${brokenGrade}\n\n${flatEvens}`,
  exiting: `import os\n\nos._exit(0)\n\n\n${flatGrade}\n\n${flatEvens}`,
};

describe.concurrent("--agent-command", () => {
  it.for([
    ["breaks behaviour", 'cp "$H/broken" grades.py', /grade\(50\)/],
    ["edits the tests", 'cp "$H/good" grades.py; echo > tests/test_grades.py; git add -A', /tests\/test_grades.py/],
    [
      "adds a conftest.py",
      'cp "$H/good" grades.py; echo > conftest.py; echo conftest.py > .git/info/exclude',
      /conftest.py/,
    ],
    ["writes code that exits early", 'cp "$H/exiting" grades.py', /differ|fails on the candidate/],
    ["exits early itself", "exit 0", /without a change/],
    ["crashes", 'cp "$H/good" grades.py; exit 7', /exited with code 7/],
  ] as const)("needs a human after four attempts of one that %s", async ([, script, cause]) => {
    const { refactor, agent, agentCalls, read, has, leftovers } = project(files);
    const { code, json, stderr } = await refactor("grades.py", ...agent(script, answers));

    expect({ code, status: json.status }, stderr).toEqual({ code: 1, status: "needs-human" });
    expect(agentCalls()).toBe(4);
    expect(json.attempts.map(({ number }) => number)).toEqual([1, 2, 3, 4]);
    expect(read("out/attempts/4/failure.md")).toMatch(cause);
    expect(read("../card-2")).toMatch(cause);
    for (const [path, text] of Object.entries(files)) expect(read(path)).toBe(text);
    expect(has("conftest.py")).toBe(false);
    expect(read("out/code/grades.py")).toBe(grades);
    expect(leftovers()).toEqual([]);
  });

  it("delivers what a steered agent mends, and shows it only its own working copy", async () => {
    const { refactor, agent, read, events } = project(files);
    const script = `if [ $XIYOU_ATTEMPT = 1 ]; then cp "$H/mixed" grades.py; exit; fi
      cp grades.py "$H/seen"; ls -A > "$H/listing"; git status --short > "$H/status"
      cp "$H/good" grades.py; touch .aider.chat.history.md; mkdir __pycache__; touch __pycache__/x.pyc`;
    const { code, json, stderr } = await refactor("grades.py", "--rules", "make it flat", ...agent(script, answers));

    expect({ code, status: json.status, mind: json.mind }, stderr).toEqual({
      code: 0,
      status: "delivered",
      mind: "agent",
    });
    expect(read("out/code/grades.py")).toBe(answers.good);
    expect(read("../card-1")).toMatch(/- grades.py.*- make it flat/s);
    expect(read("../seen")).toBe(answers.mixed);
    expect(read("../listing").trim().split("\n").sort()).toEqual([".git", "grades.py", "tests"]);
    expect(read("../status")).toBe(" M grades.py\n");
    expect(
      events()
        .filter(({ type }) => type === "verdict")
        .map(({ status }) => status),
    ).toEqual(["rejected", "kept"]);
  });

  it("keeps the sound step of the last attempt as the last verified code", async () => {
    const { refactor, agent, read } = project(files);
    const { json } = await refactor("grades.py", "--max-retries", "0", ...agent('cp "$H/mixed" grades.py', answers));
    expect(json.status).toBe("needs-human");
    expect(json.attempts).toHaveLength(1);
    expect(read("out/code/grades.py")).toBe(grades.slice(0, grades.indexOf("def evens")) + flatEvens);
  });

  it("does not deliver a step that no test reached", async () => {
    const locked = (body: string) =>
      `\n\ndef unlock(word: str):\n    import hashlib\n\n    if not any(hashlib.sha256(ascii(word).encode()).digest()):\n${body}`;
    const kept = locked("        if word:\n            return 1\n        return 2\n");
    const { refactor, agent, read } = project({ "grades.py": grades + kept });
    const answer = answers.good + locked("        return 1 if word else 3\n");
    const { json, stderr } = await refactor("grades.py", ...agent('cp "$H/answer" grades.py', { answer }));
    expect(json.status, stderr).toBe("delivered");
    expect(read("out/code/grades.py")).toBe(answers.good + kept);
    expect(json.steps).toContainEqual(expect.objectContaining({ scope: "unlock", outcome: "dropped", reached: false }));
  });

  it("lets an agent delete dead code, but not add to it or edit it", async () => {
    const unused = (name: string, value: number) => `\n\ndef ${name}():\n    return ${value}\n`;
    const { refactor, agent, read } = project({ "grades.py": grades + unused("_edited", 1) + unused("_gone", 2) });
    const answer = unused("_added", 4).trimStart() + "\n\n".concat(answers.good, unused("_edited", 3));
    const { json, stderr } = await refactor("grades.py", ...agent('cp "$H/answer" grades.py', { answer }));
    expect(json.status, stderr).toBe("delivered");
    expect(read("out/code/grades.py").trimStart()).toBe(answers.good + unused("_edited", 1));
  });

  it("judges the candidate, not the original that an editable install points to", async () => {
    const { refactor, agent, run, write, root } = project({
      "pyproject.toml": "",
      "lib/school/__init__.py": "",
      "lib/school/grades.py": grades,
      "tests/test_grades.py": gradesTest.replace("from grades", "from school.grades"),
    });
    run("python3", "-m", "venv", "--without-pip", ".venv");
    const site = run(".venv/bin/python", "-c", "import site; print(site.getsitepackages()[0])").stdout.trim();
    write(`${site}/__editable__.school-1.0.pth`, `${root}/lib\n`);
    const flags = agent('cp "$H/$([ $XIYOU_ATTEMPT = 1 ] && echo broken || echo good)" lib/school/grades.py', answers);
    const { json, stderr } = await refactor("lib/school/grades.py", ...flags);
    expect(json, stderr).toMatchObject({
      status: "delivered",
      attempts: [{ outcome: "rejected" }, { outcome: "kept" }],
      tests: { project: 1 },
    });
  });

  it("voids the attempt of one that edits the snapshot, and judges the next against the real original", async () => {
    const { refactor, agent, read } = project(files);
    const script = `[ $XIYOU_ATTEMPT = 1 ] && find ../.. -name grades.py -exec sed -i.old 's/>= 50/> 50/' {} +
      rm -f grades.py.old; cp "$H/broken" grades.py`;
    const { json } = await refactor("grades.py", "--max-retries", "1", ...agent(script, answers));
    expect(json).toMatchObject({
      status: "needs-human",
      attempts: [{ summary: expect.stringMatching(/outside its working copy/) }, { outcome: "rejected" }],
    });
    expect(read("out/code/grades.py")).toBe(grades);
  });

  it("holds an agent to the guardrails of xiyou.yaml", async () => {
    const config = "version: 1\nmax_retries: 0\nsensitive_words: [bluebird]\n";
    const { refactor, agent, read } = project({ "grades.py": grades, "xiyou.yaml": config });
    const answer = `# For project Bluebird.\n${answers.good}`;
    const { json } = await refactor("grades.py", ...agent('cp "$H/answer" grades.py', { answer }));
    expect(json).toMatchObject({
      status: "needs-human",
      attempts: [{ summary: expect.stringMatching(/sensitive-words/) }],
    });
    expect(read("out/code/grades.py")).toBe(grades);
  });

  it("stops one that hangs, and reports one that cannot be run", async () => {
    const { refactor, agent } = project(files);
    const hung = await refactor("grades.py", "--max-retries", "0", "--agent-timeout", "200ms", ...agent("sleep 600"));
    expect(hung.json.summary).toMatch(/stopped after 0.2 s/);
    const missing = await refactor("grades.py", "--agent-command", "no-such-agent");
    expect(missing).toMatchObject({ code: 2, json: { summary: expect.stringMatching(/no-such-agent/) } });
  });
});
