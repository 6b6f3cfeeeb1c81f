import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { sha256 } from "../../src/run/files.ts";
import { findSkills } from "../../src/skills/find.ts";
import { readSkill } from "../../src/skills/parse.ts";
import { addSkills } from "../../src/skills/trust/add.ts";
import { approveSkills } from "../../src/skills/trust/approve.ts";
import { checkedCopy } from "../../src/skills/trust/index.ts";
import { sourceFault } from "../../src/skills/trust/policy.ts";
import { removeSkill } from "../../src/skills/trust/remove.ts";
import { scopeOf } from "../../src/skills/trust/scope.ts";
import { parseSource } from "../../src/skills/trust/source.ts";

let top: string;
let root: string;
const at = (path: string) => join(top, path);
const notes = "project/.agents/skills/notes";
const page = (name: string, body = "Keep it short.\n") =>
  `---\nname: ${name}\ndescription: Writes ${name}.\n---\n${body}`;
const lockText = () => fs.readFileSync(at("project/xiyou-skills.lock"), "utf8");
const refusals = (project = root) =>
  findSkills(project, ["project", "user"])
    .refused.map(({ reason }) => reason)
    .join("\n");
const loaded = (project = root) => findSkills(project, ["project", "user"]).skills.map(({ name }) => name);
const git = (...args: string[]) => execFileSync("git", args, { cwd: at("source"), encoding: "utf8" }).trim();

function write(path: string, text: string) {
  fs.mkdirSync(dirname(at(path)), { recursive: true });
  fs.writeFileSync(at(path), text);
}

function commit() {
  git("init", "-q");
  git("add", "-A");
  git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Save");
  return git("rev-parse", "HEAD");
}

function become(person: string) {
  vi.stubEnv("HOME", at(person));
  vi.stubEnv("XDG_CONFIG_HOME", at(`${person}/.config`));
  vi.stubEnv("GIT_AUTHOR_EMAIL", `${person}@example.com`);
}

beforeEach(() => {
  top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "trust-")));
  root = at("project");
  write("project/package.json", "{}");
  write("source/SKILL.md", page("notes", "See https://example.com/guide\n"));
  become("adder");
});

afterEach(() => {
  vi.unstubAllEnvs();
  fs.rmSync(top, { recursive: true });
});

test("a repository's skill is pinned at the ref given, and can be updated and removed", async () => {
  const first = commit();
  git("-c", "user.name=test", "-c", "user.email=test@example.com", "tag", "-am", "v1", "v1");
  write("source/more.md", "More.\n");
  const second = commit();
  const url = `file://${at("source")}`;
  await addSkills(root, `${url}#v1`);
  const when = expect.stringMatching(/^\d{4}-.*Z$/);
  expect(JSON.parse(lockText())).toEqual({
    version: 1,
    skills: {
      ".agents/skills/notes": {
        ...{ name: "notes", source: url, ref: "v1", commit: first, hash: expect.stringMatching(/^sha256:\w{64}$/) },
        ...{ addedBy: "adder@example.com", addedAt: when, approvedBy: "adder@example.com", approvedAt: when },
        links: ["https://example.com/guide"],
      },
    },
  });
  expect(fs.readdirSync(at(notes))).toEqual(["SKILL.md"]);
  expect((await addSkills(root, url)).skills[0]?.commit).toBe(second);
  expect(loaded()).toEqual(["notes"]);
  expect((await addSkills(root, url, { ref: first })).skills[0]?.commit).toBe(first);
  await removeSkill(root, "notes");
  expect([fs.existsSync(at(notes)), JSON.parse(lockText()).skills]).toEqual([false, {}]);
});

test("a folder has a commit only while it matches it", async () => {
  const head = commit();
  expect((await addSkills(root, at("source"))).skills[0]?.commit).toBe(head);
  write("source/more.md", "More.\n");
  expect((await addSkills(root, at("source"))).skills[0]?.commit).toBeNull();
});

test("of many skills the user chooses, and one that is blocked leaves nothing behind", async () => {
  fs.rmSync(at("source/SKILL.md"));
  write("source/skills/a/SKILL.md", page("a"));
  write("source/skills/b/SKILL.md", page("b", "See [the guide](../a/guide.md).\n"));
  write("source/skills/c/SKILL.md", page("c", "Hello \u{E0068}\u{E0069}\u{E0064}\u{E0065}\n"));
  commit();
  const url = `file://${at("source")}`;
  await expect(addSkills(root, url)).rejects.toThrow("--all: a, b, c");
  await expect(addSkills(root, url, { path: "../.." })).rejects.toThrow("not a folder within");
  expect(await addSkills(root, url, { all: true })).toMatchObject({ status: "failed" });
  expect([fs.readdirSync(root), fs.existsSync(at("adder"))]).toEqual([["package.json"], false]);
  await addSkills(root, url, { skill: ["a"] });
  expect((await addSkills(root, url, { path: "skills/b" })).skills[0]?.path).toBe("skills/b");
  expect(loaded()).toEqual(["a", "b"]);
});

test("fetching runs no hook, filter or submodule", async () => {
  write("source/.gitattributes", "*.md filter=mark\n");
  write("source/.gitmodules", `[submodule "inner"]\npath = inner\nurl = file://${at("source")}\n`);
  git("update-index", "--add", "--cacheinfo", `160000,${commit()},inner`);
  fs.mkdirSync(at("source/inner"));
  commit();
  write("hooks/post-checkout", `#!/bin/sh\ntouch ${at("ran")}\n`);
  fs.chmodSync(at("hooks/post-checkout"), 0o755);
  const settings = `[core]\nhooksPath = ${at("hooks")}\n[filter "mark"]\nsmudge = tee ${at("ran")}\n`;
  write("adder/.gitconfig", `${settings}[submodule]\nrecurse = true\n`);
  expect((await addSkills(root, `file://${at("source")}`)).status).toBe("passed");
  expect([fs.existsSync(at("ran")), fs.existsSync(at(`${notes}/inner`))]).toEqual([false, false]);
});

test("a URL is text, and its credentials are not recorded", async () => {
  commit();
  for (const text of ["--version", "ext::true", "", "file:///a/..%2Fb", "git@host:a/../b"]) {
    expect(() => parseSource(text, scopeOf(root, false))).toThrow("neither a folder nor");
  }
  await expect(addSkills(root, `file://${at("source")}`, { ref: "--all" })).rejects.toThrow("is not a branch");
  // Git itself turns this address into the local repository.
  const url = "https://me:secret@git.invalid/notes";
  write("adder/.gitconfig", `[url "file://${at("source")}"]\ninsteadOf = ${url}\n`);
  expect((await addSkills(root, url)).skills[0]?.source).toBe("https://git.invalid/notes");
  expect(lockText()).not.toContain("secret");
});

test.each([
  ["https://h/team", "https://h/team/a.git", true],
  ["https://h/team/*", "https://h/team/a", true],
  ["https://h/team/**", "https://h/team/a/b", true],
  ["https://h/team/a.git", "https://h/team/a", true],
  ["https://h/team", "https://h/team-mates/a", false],
  ["https://h", "https://h.example/a", false],
  ["https://*.h/a", "https://x/y.h/a", false],
  [".", "./vendor/a", true],
  [".", "/elsewhere/a", false],
])("the source %s allows %s: %s", (allowed, source, isAllowed) => {
  expect(sourceFault({ sources: [allowed] }, source) === undefined).toBe(isAllowed);
});

test("the policy on sources binds adding, loading and approving by hand", async () => {
  await addSkills(root, at("source"));
  write("project/xiyou.yaml", "skills:\n  sources: [https://git.invalid/team]\n");
  await expect(addSkills(root, at("source"))).rejects.toThrow("does not allow");
  expect(refusals()).toContain("does not allow");
  write("project/.agents/skills/own/SKILL.md", page("own"));
  await expect(approveSkills(root, ["own"])).rejects.toThrow("does not allow");
});

test.each<[string, () => void]>([
  ["an edit", () => fs.appendFileSync(at(`${notes}/SKILL.md`), "More.")],
  ["an added file", () => write(`${notes}/__pycache__/a.pyc`, "")],
  ["a mode", () => fs.chmodSync(at(`${notes}/SKILL.md`), 0o755)],
  ["a link within", () => fs.symlinkSync("SKILL.md", at(`${notes}/alias.md`))],
  ["a link out", () => fs.symlinkSync(at("source/SKILL.md"), at(`${notes}/out.md`))],
  ["a loop", () => fs.symlinkSync(".", at(`${notes}/loop`))],
  ["a pipe", () => execFileSync("mkfifo", [at(`${notes}/pipe`)])],
])("%s stops a skill from loading, and neither add nor remove loses it", async (_, change) => {
  await addSkills(root, at("source"));
  const skill = readSkill(at(notes));
  change();
  expect(refusals()).toMatch(/has changed|cannot be pinned/);
  expect(() => checkedCopy(skill, root)).toThrow(/has changed|cannot be pinned/);
  await expect(addSkills(root, at("source"))).rejects.toThrow("--force");
  await removeSkill(root, "notes");
  expect(fs.existsSync(at(notes))).toBe(true);
});

test("a CRLF checkout loads, and what is used is what was checked", async () => {
  await addSkills(root, at("source"));
  const text = fs.readFileSync(at(`${notes}/SKILL.md`), "utf8");
  write(`${notes}/SKILL.md`, text.replaceAll("\n", "\r\n"));
  const { folder } = checkedCopy(readSkill(at(notes)), root);
  write(`${notes}/SKILL.md`, page("notes", "Changed."));
  expect(fs.readFileSync(join(folder, "SKILL.md"), "utf8")).toBe(text);
});

test("a repository cannot vouch for itself", async () => {
  await addSkills(root, at("source"));
  const shipped = lockText();
  fs.cpSync(root, at("clone"), { recursive: true });
  expect(refusals(at("clone"))).toMatch(/not by you.*xiyou skills approve notes$/);

  become("teammate");
  vi.stubEnv("XIYOU_SKILLS_LOCK_SHA256", sha256(shipped));
  write("project/xiyou-skills.lock", shipped.replaceAll("\n", "\r\n"));
  expect(loaded()).toEqual(["notes"]);
  write("project/xiyou-skills.lock", shipped.replace("adder@", "other@"));
  expect(refusals()).toContain("is not this lock file's hash");
  vi.stubEnv("XIYOU_SKILLS_LOCK_SHA256", "");
  write("project/xiyou-skills.lock", shipped);
  await approveSkills(root, ["notes"]);
  expect([loaded(), lockText()]).toEqual([["notes"], shipped]);

  // A pull brings new contents, with a lock file to match.
  become("adder");
  write(`${notes}/more.md`, "More.");
  await approveSkills(root, ["notes"]);
  become("teammate");
  expect(refusals()).toContain("not by you");

  fs.cpSync(at("adder/.config"), at("project/.config"), { recursive: true });
  vi.stubEnv("XDG_CONFIG_HOME", at("project/.config"));
  expect(loaded()).toEqual([]);
});

test("a policy can ask for a second person, for an edit too", async () => {
  write("project/xiyou.yaml", "skills:\n  separate_approver: true\n");
  expect((await addSkills(root, at("source"))).status).toBe("needs-human");
  await expect(approveSkills(root, ["notes"])).rejects.toThrow("other than adder@example.com");
  expect(loaded()).toEqual([]);
  become("reviewer");
  expect((await approveSkills(root, ["notes"])).skills[0]?.approvedBy).toBe("reviewer@example.com");
  await addSkills(root, at("source"));
  expect(loaded()).toEqual(["notes"]);
  write(`${notes}/more.md`, "More.");
  expect((await approveSkills(root, ["notes"])).status).toBe("needs-human");
  expect(loaded()).toEqual([]);
});

test("a lock file or a link cannot send a write out of the project", async () => {
  await addSkills(root, at("source"));
  write("project/xiyou-skills.lock", lockText().replace(".agents/skills/notes", ".agents/skills/../../../source"));
  await expect(removeSkill(root, "source", { force: true })).rejects.toThrow("Could not find");
  fs.renameSync(at("project/.agents"), at("elsewhere"));
  fs.symlinkSync(at("elsewhere"), at("project/.agents"));
  await expect(addSkills(root, at("source"))).rejects.toThrow("leaves the project");
  await expect(removeSkill(root, "notes", { force: true })).rejects.toThrow("leaves the project");
  write("project/xiyou-skills.lock", '{"version": 2}');
  expect(refusals()).toContain("reads version 1");
});

test("the command in the refusal lets a hand-written skill load", () => {
  write("adder/.xiyou/skills/writing/own/SKILL.md", page("own"));
  const [, command = ""] = /run: xiyou (.*)/.exec(refusals()) ?? [];
  const run = spawnSync("node", [resolve("dist/cli.js"), ...command.split(" "), "--json"], { cwd: root });
  expect([run.status, JSON.parse(run.stdout.toString()).status, loaded()]).toEqual([0, "passed", ["own"]]);
  write("project/xiyou.yaml", "skills:\n  user_skills: false\n");
  expect(loaded()).toEqual([]);
});
