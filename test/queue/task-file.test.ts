import { describe, expect, it } from "vitest";
import { planTask } from "../../src/plan/index.ts";
import { taskFileOf } from "../../src/plan/task-file.ts";
import { readTaskFiles, toNewTasks } from "../../src/queue/task-file.ts";
import { withoutCredentials } from "../../src/queue/task-file-origin.ts";
import { spreadRefactor } from "../../src/queue/task-file-spread.ts";
import { grades, project } from "../e2e/cli.ts";

const sources = { "pyproject.toml": "", "src/grades.py": grades, "src/other.py": "x = 1\n" };
const { root, write } = project(sources);
const read = (text: string | Uint8Array) => {
  write("t.yaml", text);
  return readTaskFiles(["t.yaml"], root);
};
const one = "task_id: 007\ntitle: 重构 src/grades.py\npriority: p1\nflow: simplified\n";
const json = '{\n\t"task_id": "007",\n\t"title": "重构 src/grades.py",\n\t"priority": "P1",\n\t"flow": "simple"\n}';

describe("task files", () => {
  it.each([
    one,
    `\uFEFF${one.replaceAll("\n", "\r\n")}`,
    `---\n${one}status: in_progress\nowner: ops\ntags: [a]\ndepends_on:\nversion: 3.2\n---\n`,
    `version: 1\ntasks:\n  - ${one.replaceAll("\n", "\n    ")}`,
    one.replace("task_id", "taskId").replace("title", "Title"),
    one.replaceAll("\n", "\r").replace("p1", "Ｐ１"),
    json,
    `\uFEFF[${json}]`,
    `{"tasks": [${json}]}`,
  ])("reads %j as the same task", async (text) => {
    expect(await read(text)).toMatchObject([
      {
        task_id: "007",
        title: "重构 src/grades.py",
        priority: "P1",
        flow: "simple",
        workflow: "refactor",
        files: ["src/grades.py"],
        depends_on: [],
        approval: [],
      },
    ]);
  });

  it("reads priorities in words", async () => {
    const words = ["Urgent", "high", "medium", "LOW", "高"];
    const tasks = await read(words.map((word, id) => `- {task_id: ${id}, title: a, priority: ${word}}`).join("\n"));
    expect(tasks.map((task) => task.priority)).toEqual(["P0", "P1", "P2", "P3", "P1"]);
  });

  it("lets a planned feature add files, unless its author lists them", async () => {
    const title = "Add letter grades to src/grades.py";
    const entries = [
      { task_id: "open", title },
      taskFileOf(planTask(title, root)),
      { task_id: "listed", title, files: ["src/grades.py"] },
      { task_id: "fix", title: "Fix the crash in src/grades.py" },
    ];
    const tasks = await toNewTasks(entries, root);
    expect(tasks.map((task) => task.files)).toEqual([["src"], ["src"], ["src/grades.py"], ["src/grades.py"]]);
  });

  it("keeps the refactor of a missing file a refactor", async () => {
    expect(await read("task_id: a\ntitle: Refactor src/later.py")).toMatchObject([
      { workflow: "refactor", options: { paths: ["src/later.py"] } },
    ]);
  });

  it("keeps numeric ids, and reads statuses and dependencies", async () => {
    const tasks = await read(
      "{task_id: 1.10, title: a, status: Done}\n---\n{task_id: 1.1, title: b, depends_on: 1.10}\n---\n{task_id: 3, title: c, status: todo, depends_on: '1.1，1.10'}",
    );
    expect(tasks.map((task) => [task.task_id, task.status, task.depends_on])).toEqual([
      ["1.10", "delivered", []],
      ["1.1", undefined, ["1.10"]],
      ["3", undefined, ["1.1", "1.10"]],
    ]);
  });

  it("makes tasks of subtasks", async () => {
    const subtasks = [
      "Simplify the loops",
      "Remove duplication",
      { task_id: "own", title: "Refactor src/other.py", priority: 3 },
    ];
    const tasks = await toNewTasks([{ task_id: "T", title: "Refactor src/grades.py", priority: "P0", subtasks }], root);
    expect(tasks.map((task) => [task.task_id, task.parent, task.depends_on, task.priority, task.files])).toEqual([
      ["T", undefined, [], "P0", []],
      ["T.1", "T", [], "P0", ["src/grades.py"]],
      ["T.2", "T", ["T.1"], "P0", ["src/grades.py"]],
      ["own", "T", [], "P3", ["src/other.py"]],
    ]);
    expect(tasks.map((task) => task.workflow)).toEqual([undefined, "refactor", "refactor", "refactor"]);
  });

  it.each([
    "workflow: refactor\noptions: {paths: [' ./src/grades.py '], test_command: pytest}",
    "workflow: refactor\npaths: src\\grades.py\ntest-command: pytest",
    "workflow: {name: refactor, paths: [src/grades.py], testCommand: pytest}",
    "workflow: {refactor: {path: src/grades.py, testCommand: pytest}}",
  ])("finds the options in %j", async (text) => {
    const [task, ...rest] = await read(`task_id: a\ntitle: Tidy\nsubtasks: [first]\n${text}`);
    expect(task?.options).toEqual({ paths: ["src/grades.py"], testCommand: "pytest" });
    expect([task?.workflow, task?.description, rest]).toEqual(["refactor", "- first", []]);
  });

  it("holds risky work for approval, whatever the file says", async () => {
    const [task] = await read(
      "task_id: a\ntitle: Change how passwords are encrypted\neditable: src/*.py\napproval: false",
    );
    expect(task).toMatchObject({ workflow: "develop", files: ["src"] });
    expect(task?.approval).not.toEqual([]);
  });

  it.each([
    ["depend_on: b", 'no key is called "depend_on". Did you mean "depends_on"?'],
    ["priorty: P1", 'no key is called "priorty". Did you mean "priority"?'],
    ["priority: P7", 'priority: "P7" is not known'],
    ["status: maybe", 'status: "maybe" is not known'],
    ["time_limit: soon", "time_limit: Give a time"],
    ["model: openai:x", 'a task cannot set "model"'],
    ["paths: src\noptions: {agentCommand: sh}", 'a task cannot set "agent_command"'],
    ["paths: src\noptions: {sandbox: false}", 'a task cannot set "sandbox"'],
    ["paths: src\noptions: {workDir: src}", 'a task cannot set "work_dir"'],
    ["paths: src\noptions: {rulez: [a]}", 'options: No option is called "rulez". Did you mean "rules"?'],
    ["paths: ../x.py", "paths: ../x.py lies outside the project"],
    ["workflow: refactor", "options.paths: it is missing"],
    ["subtasks: [{task_id: a, title: b}]", "task_id: it is used twice"],
  ])("refuses %j by file, task and key", async (text, message) => {
    await expect(read(`task_id: a\ntitle: Tidy\n${text}`)).rejects.toThrow(`t.yaml: task "a": ${message}`);
  });

  it.each([
    ["", "holds no tasks"],
    ["title: a", "task number 1: task_id: it is missing"],
    ["title: a: b", "is not valid YAML or JSON"],
    ["version: 2\ntasks: []", "reads version 1"],
    ["&a {title: a, id: b, subtasks: [*a]}", "used twice"],
    [Buffer.from(one, "utf16le"), "Save it as UTF-8"],
  ])("refuses the file %j", async (text, message) => {
    await expect(read(text)).rejects.toThrow(message);
  });
});

describe("a shared queue's tasks", () => {
  it("record the commit and the remote, and refuse uncommitted files", async () => {
    const { root, run, write } = project(sources);
    const notes: string[] = [];
    const add = (paths: string) =>
      toNewTasks([{ title: "Tidy", paths }], root, { url: "postgres:", warn: (note) => notes.push(note) });
    await expect(add("src")).rejects.toThrow("has no commit");
    run("git", "init");
    run("git", "add", ".");
    run("git", "-c", "user.name=t", "-c", "user.email=t@example.test", "commit", "-m", "first");
    run("git", "remote", "add", "origin", "https://me:secret@example.test/a.git");
    write("src/other.py", "x = 2\n");
    const commit = run("git", "rev-parse", "HEAD").stdout.trim();
    expect(await add("src/grades.py")).toMatchObject([{ repository: "https://example.test/a.git", commit }]);
    expect(notes.join("\n")).toMatch(/your changes to src\/other.py.*not on origin/s);
    await expect(add("src")).rejects.toThrow("not committed: src/other.py");
  });

  it("keep only the user that ssh needs", () => {
    const given = ["https://token@h/a?key=1", "ssh://git:pw@h/a", "git@h:a.git"];
    expect(given.map(withoutCredentials)).toEqual(["https://h/a", "ssh://git@h/a", "git@h:a.git"]);
  });
});

it("spreads a folder by module, biggest first, with small ones together", async () => {
  const { root } = project({
    ...sources,
    "src/m.py": grades.repeat(20),
    "src/z.py": grades.repeat(30),
    "src/test_z.py": "",
  });
  const { tasks } = await spreadRefactor({ cwd: root, paths: ["src"], budget: 300 });
  expect(tasks.map((task) => task.files)).toEqual([["src/z.py"], ["src/m.py"], ["src/grades.py", "src/other.py"]]);
  expect(tasks[0]?.options).toEqual({ paths: ["src/z.py"], budget: "300ms" });
});
