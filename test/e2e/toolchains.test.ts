import { spawnSync } from "node:child_process";
import { beforeAll, describe, expect, it } from "vitest";
import { backends } from "../sandbox/backends.ts";
import { project } from "./cli.ts";

const nested =
  'if (score >= 50) { if (score >= 90) { return "top"; } else { return "pass"; } } else { return "fail"; }';
const flat = 'if (score >= 90) { return "top"; }\nif (score >= 50) { return "pass"; }\nreturn "fail";';

const languages = [
  {
    name: "Go",
    version: ["go", "version"],
    command: "go test -vet=off ./...",
    file: "grades.go",
    source: (body) => `package grades\n\nfunc Grade(score int) string {\n${body}\n}\n`,
    others: {
      "go.mod": "module grades\n\ngo 1.18\n",
      "grades_test.go": `package grades\n\nimport "testing"\n
func TestGrade(t *testing.T) { if Grade(50) != "pass" { t.Fatal("fifty must pass") } }\n`,
    },
  },
  {
    name: "Rust",
    version: ["cargo", "--version"],
    command: "cargo test --tests",
    file: "src/lib.rs",
    source: (body) => `#![allow(unused_parens)]\npub fn grade(score: i32) -> &'static str {\n${body}\n}\n`,
    others: {
      "Cargo.toml": '[package]\nname = "grades"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ntest = false\n',
      "tests/grades.rs": '#[test]\nfn grades() { assert!(grades::grade(50) == "pass", "fifty must pass"); }\n',
    },
  },
  {
    name: "Java",
    version: ["javac", "-version"],
    command: "javac -J-XX:TieredStopAtLevel=1 -d classes *.java && java -ea -cp classes GradesTest",
    file: "Grades.java",
    source: (body) => `class Grades {\nstatic String grade(int score) {\n${body}\n}\n}\n`,
    others: {
      "GradesTest.java": `class GradesTest {
public static void main(String[] args) { assert Grades.grade(50).equals("pass") : "fifty must pass"; }\n}\n`,
    },
  },
];

for (const { name, version, command, file, source, others } of languages) {
  const [program, ...flags] = version;
  describe.skipIf(spawnSync(program, flags).status !== 0)(`${name} (needs ${program})`, () => {
    const files = { ...others, [file]: source(nested) };
    const env = {};
    beforeAll(() => {
      if (program !== "go") return;
      // As for a user who has run the tests before, Go's own cache holds the compiled standard library.
      const { run } = project(files);
      run("sh", "-c", command);
      env.GOCACHE = run("go", "env", "GOCACHE").stdout.trim();
    });

    async function refactor(body, backend) {
      const { start, agent, read } = project(files);
      const args = ["refactor", ".", "--work-dir", "out", "--json", "--max-retries", "0", "--test-command", command];
      const rewrite = agent(`cp "$H/answer" ${file}`, { answer: source(body) });
      return { ...(await start([...args, ...rewrite], { ...env, XIYOU_SANDBOX: backend }).ended), read };
    }

    // A build is slow, so the back ends share the cases between them.
    it(`delivers a sound rewrite, under ${backends.at(-1)}`, async () => {
      const { code, json, stderr, read } = await refactor(flat, backends.at(-1));
      expect([code, json.status], stderr).toEqual([0, "delivered"]);
      expect(json.files.map(({ path }) => path)).toEqual([file]);
      expect(read(`out/code/${file}`)).toBe(source(flat));
      expect(read("out/restructuring-report.md")).toContain("no adversarial tests");
    });

    it(`rejects a breaking one, under ${backends[0]}`, async () => {
      const { code, json, stderr, read } = await refactor(flat.replace(">= 50", "> 50"), backends[0]);
      expect([code, json.status], stderr).toEqual([1, "needs-human"]);
      expect(read("out/attempts/1/failure.md")).toContain("fifty must pass");
      expect(read(`out/code/${file}`)).toBe(source(nested));
    });

    it("is unverified without a test command", async () => {
      expect(await project(files).refactor(file)).toMatchObject({ code: 3, json: { status: "unverified" } });
    });
  });
}
