import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, it, vi } from "vitest";
import { openReader } from "../../src/gate/git/contents.ts";
import { restore } from "../../src/gate/restore.ts";
import { survey } from "../../src/gate/survey.ts";
import { snapshot } from "../../src/run/workspace/index.ts";
import { repository, statuses } from "./repository.ts";

afterEach(() => vi.unstubAllEnvs());

const one = "def one():\n    return 1\n";

it("names the fix for a missing repository, ref or history", async () => {
  const repo = repository({ "a.py": one });
  repo.commit("more", { "b.txt": "b" });
  await expect(repo.gate({ cwd: repo.home })).rejects.toThrow(/not in a git repository.*git init/);
  await expect(repo.gate({ base: undefined })).rejects.toThrow("--base main");
  await expect(repo.gate({ base: "mian" })).rejects.toThrow(/Did you mean main\?.*git fetch/);
  await expect(repo.gate({ base: "--output=made" })).rejects.toThrow('is called "--output=made"');
  expect(repo.has("made")).toBe(false);

  const cwd = join(repo.home, "shallow");
  repo.git("clone", "-q", "--depth=1", "--no-single-branch", `file://${repo.root}`, cwd);
  await expect(repo.gate({ cwd, base: "origin/main" })).rejects.toThrow(/shallow.*--unshallow.*fetch-depth: 0/);
});

it("sees the change from the merge base, and leaves the index and its hooks alone", async () => {
  const odd = 'we"ird\\ é\n.py';
  const repo = repository({
    "sub/a.py": one,
    [odd]: one,
    "hidden.py": one,
    "touched.py": one,
    ".gitignore": "*.log\n",
  });
  repo.git("checkout", "-q", "main");
  repo.commit("main goes on", { "later.py": one });
  repo.git("checkout", "-q", "change");
  repo.git("update-index", "--assume-unchanged", "hidden.py");
  repo.git("config", "core.fsmonitor", "touch monitored");
  for (const path of [odd, "hidden.py", "sub/a.py"]) repo.write(path, `# a comment\n${one}`);
  for (const path of ["new.py", "venv/lib/x.py"]) repo.write(path, one);
  for (const path of ["notes.md", "x.log", "venv/pyvenv.cfg"]) repo.write(path, "");
  utimesSync(join(repo.root, "touched.py"), 1, 1);
  const index = readFileSync(join(repo.root, ".git/index"));

  const record = await repo.gate({ cwd: join(repo.root, "sub") });
  expect(statuses(record)).toEqual({
    "hidden.py": "same",
    "new.py": "added",
    "notes.md": "not source",
    "sub/a.py": "same",
    [odd]: "same",
  });
  expect(record).toMatchObject({ status: "same", sandbox: undefined });
  expect(readFileSync(join(repo.root, ".git/index"))).toEqual(index);
  expect(repo.has("monitored")).toBe(false);
});

it("reads the index of a first commit, and the one that a hook in a linked worktree is given", async () => {
  const repo = repository({});
  repo.write("sub/a.py", one);
  repo.git("add", "sub");
  repo.write("unstaged.py", one);
  expect(statuses(await repo.gate({ base: undefined, staged: true }))).toEqual({ "sub/a.py": "added" });

  repo.commit("start");
  const [linked, own] = [join(repo.home, "linked"), join(repo.root, ".git/worktrees/linked")];
  repo.git("worktree", "add", "-q", linked);
  copyFileSync(join(own, "index"), join(own, "next-index"));
  vi.stubEnv("GIT_DIR", own);
  vi.stubEnv("GIT_INDEX_FILE", join(own, "next-index"));
  repo.write("../linked/b.py", one);
  repo.git("-C", linked, "add", "b.py");
  expect((await survey({ cwd: join(linked, "sub"), staged: true })).changed).toEqual(["b.py"]);
});

it("reads an index that is kept elsewhere, but not another repository's", async () => {
  const [repo, other] = [repository({ "a.py": one }), repository({ "c.py": one })];
  vi.stubEnv("GIT_INDEX_FILE", join(repo.home, "index"));
  repo.write("b.py", one);
  repo.git("add", "-A");
  expect((await survey({ cwd: repo.root, staged: true })).changed).toEqual(["b.py"]);
  vi.stubEnv("GIT_INDEX_FILE", join(other.root, ".git/index"));
  expect((await survey({ cwd: repo.root, staged: true })).changed).toEqual([]);
});

it("restores the base beside ignored files, with the line ends of a checkout", async () => {
  const repo = repository({
    ".gitattributes": "*.py text eol=crlf\n",
    ".gitignore": "_built.py\n",
    "a.py": one,
    "same.py": one,
    "gone/b.py": one,
    "became/c.txt": "c",
  });
  symlinkSync("a.py", join(repo.root, "link.py"));
  repo.commit("link");
  for (const path of ["gone", "became", "link.py"]) rmSync(join(repo.root, path), { recursive: true });
  symlinkSync(repo.home, join(repo.root, "became"));
  repo.write("same.py", one.replaceAll("\n", "\r\n"));
  for (const path of ["a.py", "fresh/d.py", "_built.py"]) repo.write(path, "x = 2\r\n");

  const { repository: git, disk, before, changed } = await survey({ cwd: repo.root, base: "HEAD" });
  expect(changed).toEqual(["a.py", "became", "became/c.txt", "fresh/d.py", "gone/b.py", "link.py"]);
  const copy = join(repo.home, "copy");
  mkdirSync(copy);
  await snapshot(repo.root, copy, []);
  restore(copy, disk, before, [], await openReader(git, disk, [before]));
  expect(["link.py", "gone/b.py", "became/c.txt", "_built.py"].map((path) => repo.read(`../copy/${path}`))).toEqual([
    one.replaceAll("\n", "\r\n"),
    one,
    "c",
    "x = 2\r\n",
  ]);
  expect([join(copy, "fresh"), join(repo.home, "c.txt")].filter(existsSync)).toEqual([]);
});

it("lists a submodule that moved, and gives every file to exactly one shard", async () => {
  const names = [..."abcdefgh"].map((name) => `${name}.py`);
  const repo = repository(Object.fromEntries(names.map((name) => [name, one])));
  mkdirSync(join(repo.root, "vendored"));
  repo.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},vendored`);
  for (const name of names) repo.write(name, `${one}\n\n`);
  const owned: string[][] = [];
  for (const index of [1, 2, 3]) {
    const { files } = (await repo.gate({ shard: { index, count: 3 } })).gate;
    owned.push(files.filter(({ status }) => status !== "skipped").map(({ path, status }) => `${path} ${status}`));
  }
  expect(owned.flat().sort()).toEqual([...names.map((name) => `${name} same`), "vendored not source"]);
  expect(owned.filter((share) => share.length > 0).length).toBeGreaterThan(1);
});
