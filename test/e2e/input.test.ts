import { describe, expect, it } from "vitest";
import { grades, project } from "./cli.ts";

const files = {
  "grades.py": grades,
  "broken.py": "x = 1\ndef f(:\n",
  "old.py": 'import os\nprint "hello"\n',
  "notes.txt": "",
  "cart.test.js": "test('adds', () => {});\n",
  "docs/README.md": "mine",
  "out/code/lib.py": grades,
};

describe.concurrent("a user's mistake", () => {
  it.for([
    [["refactor", "missing.py"], /missing.py does not exist. Check.*Example: xiyou refactor/s],
    [["refactor"], /Name a file or a folder.*Example/s],
    [["refactor", "notes.txt"], /not a source file/],
    [["refactor", "cart.test.js"], /tests judge a refactor/],
    [["refactor", "docs"], /holds no source files/],
    [["refactor", "broken.py"], /broken.py, line 2: /],
    [["refactor", "old.py"], /old.py, line 2: this is Python 2/],
    [["refactor", "grades.py", "--rules", "no-such-rule"], /no-such-rule/],
    [["refactor", "grades.py", "--max-retries", "many"], /whole number/],
    [["refactor", "grades.py", "--python", "/no/python"], /\/no\/python/],
    [["refactor", "grades.py", "--work-dir", "docs"], /xiyou did not write README.md/],
    [["refactor", "grades.py", "--work-dir", "notes.txt"], /it is a file/],
    [["refactor", "out/code/lib.py", "--work-dir", "out"], /would overwrite the source/],
    [["refactor", "grades.py", "--frobnicate"], /unknown option '--frobnicate'/],
    [["refactr"], /refactr|--json/],
    [["apply"], /no run to apply/],
    [["resume", "nothing"], /No run is called "nothing"/],
  ] as const)("%j exits 2 with its cause", async ([args, cause]) => {
    const { xiyou, read, has, leftovers } = project(files);
    const { code, json, stderr } = await xiyou(...args, "--json");
    expect({ code, json }).toEqual({ code: 2, json: { status: "error", summary: expect.stringMatching(cause) } });
    expect(stderr).toMatch(cause);
    expect(stderr).not.toMatch(/^\s+at /m);
    for (const [path, text] of Object.entries(files)) expect(read(path)).toBe(text);
    expect([has(".xiyou"), leftovers()]).toEqual([false, []]);
  });
});

it("leaves tidy code unchanged, reuses a work folder, and warns of an unknown test framework", async () => {
  const tidy = "def double(number):\n    return number * 2\n";
  const { refactor, read } = project({ "tidy.py": tidy, "out/mine.txt": "mine" });
  await refactor("tidy.py");
  const { code, json, stderr } = await refactor("tidy.py", "--test-framework", "mocha");
  expect({ code, status: json.status }, stderr).toEqual({ code: 0, status: "unchanged" });
  expect(stderr).toMatch(/warning: "mocha" is not .* Using (pytest|unittest).*exists, and is reused/s);
  expect([read("out/code/tidy.py"), read("out/changes.patch"), read("out/mine.txt")]).toEqual([tidy, "", "mine"]);
});

it("doctor says what it found, and how to mend what is missing", async () => {
  const { xiyou } = project({});
  const well = await xiyou("doctor", "--json");
  expect(well).toMatchObject({ code: 0, json: { status: "passed" } });
  expect(well.json.checks).toContainEqual(expect.objectContaining({ name: "python", state: "ok" }));
  expect(await xiyou("doctor", "--python", "/no/python")).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/broken +python .*\/no\/python/),
  });
});
