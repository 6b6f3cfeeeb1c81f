import { spawn, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { afterAll } from "vitest";

export const cli = process.env.XIYOU_CLI ?? resolve("dist/cli.js");
export const hasPytest = spawnSync("python3", ["-c", "import pytest"]).status === 0;

/** These tests are about the run. Their modules are so small that a short search reaches all of them. */
export const quick = ["--budget", "300ms"];

const top = realpathSync(mkdtempSync(join(tmpdir(), "e2e-")));
afterAll(() => rmSync(top, { recursive: true, force: true }));

export const grades = `def grade(score):
    if score >= 50:
        if score >= 90:
            return "top"
        else:
            return "pass"
    else:
        return "fail"


def evens(numbers):
    found = []
    for number in numbers:
        if number % 2 == 0:
            found.append(number)
    return found
`;

export const flatGrade = `def grade(score):
    if score >= 90:
        return "top"
    if score >= 50:
        return "pass"
    return "fail"
`;

export const flatEvens = `def evens(numbers):
    return [number for number in numbers if number % 2 == 0]
`;

export const gradesTest = `import unittest
from grades import grade


class GradesTest(unittest.TestCase):
    def test_top(self):
        self.assertEqual(grade(95), "top")
`;

/** Runs a command on a terminal of its own, with the answers typed ahead. */
export const onTerminal = `import os, subprocess, sys
master, slave = os.openpty()
child = subprocess.Popen(sys.argv[2:], stdin=slave, stderr=slave)
os.close(slave)
os.write(master, sys.argv[1].encode())
try:
    while data := os.read(master, 4096):
        sys.stderr.buffer.write(data)
except OSError:
    pass
sys.exit(child.wait())`;

/** A project in a folder of its own, with a temporary folder of its own beside it. */
export function project(files: Record<string, string | Uint8Array>) {
  const home = mkdtempSync(join(top, "p-"));
  const [root, temp] = [join(home, "项目 [1]"), join(home, "tmp")];
  for (const folder of [root, temp]) mkdirSync(folder);
  const write = (path: string, content: string | Uint8Array) => {
    mkdirSync(dirname(resolve(root, path)), { recursive: true });
    writeFileSync(resolve(root, path), content);
    return resolve(root, path);
  };
  for (const [path, content] of Object.entries(files)) write(path, content);
  const read = (path: string) => readFileSync(resolve(root, path), "utf8");

  function start(args: string[], env: Record<string, string> = {}) {
    const child = spawn(process.execPath, [cli, ...args], {
      cwd: root,
      env: {
        ...process.env,
        TMPDIR: temp,
        XDG_CACHE_HOME: join(top, "cache"),
        NODE_COMPILE_CACHE: join(top, "compiled"),
        ...env,
      },
    });
    let [stdout, stderr] = ["", ""];
    child.stdout.setEncoding("utf8").on("data", (text) => (stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (stderr += text));
    const ended = new Promise<number | null>((done) => child.on("close", done)).then((code) => ({
      code,
      stdout,
      stderr,
      json: args.includes("--json") && stdout ? JSON.parse(stdout) : undefined,
    }));
    return { child, ended };
  }

  return {
    home,
    root,
    write,
    read,
    start,
    has: (path: string) => existsSync(resolve(root, path)),
    leftovers: () => readdirSync(temp).filter((name) => name.startsWith("xiyou-")),
    xiyou: (...args: string[]) => start(args).ended,
    refactor: (...args: string[]) => start(["refactor", "--work-dir", "out", ...quick, "--json", ...args]).ended,
    events: (folder = "out") =>
      read(`${folder}/events.jsonl`)
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    run: (program: string, ...args: string[]) => spawnSync(program, args, { cwd: root, encoding: "utf8" }),
    /** An outside agent: a shell script that keeps each card that it is sent. */
    agent(script: string, answers: Record<string, string> = {}) {
      for (const [name, text] of Object.entries(answers)) write(`../${name}`, text);
      const path = write(
        "../agent.sh",
        `H='${home}'\ncat > "$H/card-$XIYOU_ATTEMPT"\necho x >> "$H/calls"\n${script}\n`,
      );
      return ["--agent-command", `sh '${path}'`];
    },
    agentCalls: () => read("../calls").split("\n").length - 1,
  };
}
