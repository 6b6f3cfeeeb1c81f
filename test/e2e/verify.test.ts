import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { flatEvens, flatGrade, grades, gradesTest, project } from "./cli.ts";

const sound = `${flatGrade}\n\n${flatEvens}`;
const broken = sound.replace(">= 90", "> 90");
const double = "def double(number: int):\n    return number * 2\n";

function verify(files: Record<string, string>, before: string, after: string, ...flags: string[]) {
  const home = project(files);
  return home.xiyou("verify", before, after, "--work-dir", "out", ...flags).then((ran) => ({ ...home, ...ran }));
}

function releases(before: Record<string, string>, after: Record<string, string>, under = "") {
  const placed = (folder: string, files: Record<string, string>) =>
    Object.entries({ "pkg/__init__.py": "", ...files }).map(([path, text]) => [`${folder}/${path}`, text]);
  const files = Object.fromEntries([...placed("v1", before), ...placed("v2", after)]);
  return verify(files, `v1${under}`, `v2${under}`, "--json");
}

describe("two files", { timeout: 60_000 }, () => {
  it("prints the call that differs, and saves a test that passes on the original only", async () => {
    const ran = await verify(
      { "grades.py": grades, "new.py": broken },
      "grades.py",
      "new.py",
      "--test-framework",
      "unittest",
    );
    expect(ran.code).toBe(1);
    expect(ran.stdout).toMatch(/grades\.grade\(90\)\n {2}before: 'top'\n {2}after: {2}'pass'/);
    expect(ran.read("out/restructuring-report.md")).toContain("Verdict: Differs");
    const suite = () => ran.run("python3", "-B", "-m", "unittest", "discover", "-s", "out/tests").status;
    expect(suite()).toBe(0);
    ran.write("grades.py", broken);
    expect(suite()).toBe(1);
    expect(ran.leftovers()).toEqual([]);
  });

  it("runs the project's tests too, and counts the seeded faults that the suite catches", async () => {
    const files = {
      "grades.py": grades,
      "test_grades.py": gradesTest,
      "new.py": grades.replace("number % 2 == 0", "0 == number % 2"),
    };
    const { code, json } = await verify(files, "grades.py", "new.py", "--json", "--strength");
    expect([code, json.status, json.tests.project]).toEqual([0, "same", 1]);
    expect(json.strength).toMatchObject({ possible: 5, seeded: 5 });
    expect(json.strength.caught).toBeGreaterThan(2);
  });

  it("needs no search for comments, quotes and line ends", async () => {
    const restyled = `# Grades.\n${grades.replaceAll('"', "'")}`.replaceAll("\n", "\r\n");
    const { code, json } = await verify({ "a.py": grades, "b.py": restyled }, "a.py", "b.py", "--json");
    expect([code, json.inputsTried]).toEqual([0, 0]);
  });

  it("does not take a change inside a string for a comment", async () => {
    const tag = (text: string) => `def tag():\n    return "${text}"\n`;
    expect((await verify({ "a.py": tag("#a"), "b.py": tag("#b") }, "a.py", "b.py")).code).toBe(1);
  });

  it("blames a syntax error on the version that has it", async () => {
    const files = { "good.py": double, "bad.py": "def double(:\n" };
    expect((await verify(files, "good.py", "bad.py")).code).toBe(1);
    const { code, stderr } = await verify(files, "bad.py", "good.py");
    expect([code, stderr]).toEqual([2, expect.stringContaining("bad.py, line 1")]);
  });

  it("refuses a file beside a folder", async () => {
    const { code, stderr } = await verify({ "a.py": double, "b/a.py": double }, "a.py", "b");
    expect([code, stderr]).toEqual([2, expect.stringContaining("two files or two folders")]);
  });
});

describe("two folders", { timeout: 60_000 }, () => {
  it("follows code into an added module, and out of a removed private one", async () => {
    const using = (module: string) =>
      `from .${module} import double\n\n\ndef four(n: int):\n    return double(double(n))\n`;
    const before = { "pkg/api.py": using("_old"), "pkg/_old.py": double, "README.md": "1" };
    const moved = (text: string) => ({ "pkg/api.py": using("_new"), "pkg/_new.py": text, "README.md": "2" });
    expect((await releases(before, moved(double))).json).toMatchObject({ status: "same" });
    expect((await releases(before, moved(double.replace("2", "3")), "/pkg")).json.status).toBe("differs");
  });

  it("calls a removed public module a difference", async () => {
    const { json } = await releases({ "pkg/maths.py": double }, {});
    expect(json.status).toBe("differs");
    expect(json.counterexamples[0].after).toContain("No module named 'pkg.maths'");
  });

  it.each(["pkg/rates.json", "pkg/.env"])("names a changed %s, and does not pass it", async (file) => {
    const { code, json } = await releases({ [file]: "1" }, { [file]: "2" });
    expect([code, json.summary]).toEqual([3, expect.stringContaining(file)]);
  });
});

describe("pin", { timeout: 60_000 }, () => {
  it("writes a suite that passes where it says to copy it, and leaves the sources alone", async () => {
    const { xiyou, run, root } = project({ "grades.py": grades });
    const { code, stdout } = await xiyou("pin", "grades.py", "--work-dir", "out", "--test-framework", "unittest");
    expect(code).toBe(0);
    expect(stdout).toMatch(/branches run +(\d+) of \1\n/);
    expect(readdirSync(root).sort()).toEqual(["grades.py", "out"]);
    run("sh", "-c", /to keep them, run +(.*)/.exec(stdout)[1]);
    const [, command] = /then, from the root +(.* tests\/pinned)\n/.exec(stdout);
    expect(run("sh", "-c", command).stderr).toMatch(/Ran [1-9].*\n\nOK/);
  });

  it("is unverified when the module cannot be loaded", async () => {
    const { code, json } = await project({ "a.py": "import absent_module\n" }).xiyou("pin", "a.py", "--json");
    expect([code, json.summary]).toEqual([3, expect.stringContaining("absent_module")]);
  });
});
