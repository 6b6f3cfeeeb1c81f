import { execFileSync } from "node:child_process";
import { readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { findRoot, hashFiles, listFiles, snapshot } from "../../src/run/workspace/index.ts";
import { folderWith } from "./projects.ts";

const empty = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, ""]));

it("prefers the git top level, then a project file, then the folder above a loose package", () => {
  const repository = folderWith(empty(".git/HEAD", "a/pyproject.toml", "a/m.py"));
  expect(findRoot(join(repository, "a/m.py"))).toBe(repository);
  const project = folderWith(empty("a/setup.py", "a/b/m.py"));
  expect(findRoot(join(project, "a/b/m.py"))).toBe(join(project, "a"));
  const loose = folderWith(empty("pkg/__init__.py", "pkg/m.py"));
  expect(findRoot(join(loose, "pkg/m.py"))).toBe(loose);
});

it("lists by .gitignore without git, and leaves out secrets, environments and links that escape", async () => {
  const root = folderWith({
    ...empty("a.py", "a.log", "sub/keep.log", "sub/local.py", "build/b.py", ".env", "env/pyvenv.cfg", "env/x.py"),
    ...empty("node_modules/x.js", "__pycache__/a.pyc", ".xiyou/runs/x"),
    ".gitignore": "\ufeff*.log\r\nbuild/\r\n",
    "sub/.gitignore": "!keep.log\n/local.py\n",
  });
  symlinkSync(join(folderWith(empty("outside.py")), "outside.py"), join(root, "escape.py"));
  symlinkSync(".env", join(root, "disguised.txt"));
  expect(await listFiles(root)).toEqual([".gitignore", "a.py", "sub/.gitignore", "sub/keep.log"]);
  expect(await listFiles(root, "sub")).toEqual(["sub/.gitignore", "sub/keep.log"]);
});

it("copies the ignored files that imports and tests need, and keeps links inside the copy", async () => {
  const root = folderWith({
    ...empty(
      "pkg/__init__.py",
      "pkg/_version.py",
      "pkg/fast.so",
      "pkg.egg-info/PKG-INFO",
      "fixture.log",
      "noise.log",
      "build/x.py",
    ),
    ".gitignore": "_version.py\n*.so\n*.egg-info\n*.log\nbuild\n",
  });
  execFileSync("git", ["init", "-q"], { cwd: root });
  execFileSync("git", ["add", "-f", "fixture.log"], { cwd: root });
  symlinkSync(join(root, "pkg"), join(root, "alias"));
  const into = folderWith({});
  expect(await snapshot(root, into, [])).toEqual([
    ".gitignore",
    "alias",
    "fixture.log",
    "pkg.egg-info/PKG-INFO",
    "pkg/__init__.py",
    "pkg/_version.py",
    "pkg/fast.so",
  ]);
  expect(readlinkSync(join(into, "alias"))).toBe("pkg");
});

it("copies only what a loose file needs from a huge folder", async () => {
  const root = folderWith({
    ...empty(...Array.from({ length: 1100 }, (_, index) => `photos/${index}.jpg`)),
    ...empty("unrelated.py", "diary.txt", "rates.csv", "lib/__init__.py", "test_tool.py"),
    "tool.py": "import helper\nopen('rates.csv')\n",
    "helper.py": "from lib import x\n",
  });
  expect(await snapshot(root, folderWith({}), ["tool.py"])).toEqual([
    "helper.py",
    "lib/__init__.py",
    "rates.csv",
    "test_tool.py",
    "tool.py",
  ]);
});

it("hashes with SHA-256, and marks a file that is gone", () => {
  expect(hashFiles(folderWith({ a: "abc" }), ["a", "b"])).toEqual({
    a: "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
    b: "missing",
  });
});
