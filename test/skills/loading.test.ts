import { symlinkSync } from "node:fs";
import { afterEach, expect, it, vi } from "vitest";
import { loadRole } from "../../src/agents/roles.ts";
import { narrowed } from "../../src/agents/skills/rights.ts";
import { findSkills, skillNamed } from "../../src/skills/find.ts";
import { readPage } from "../../src/skills/page.ts";
import { readSkill } from "../../src/skills/parse.ts";
import { approveSkills } from "../../src/skills/trust/approve.ts";
import { departuresOf } from "../../src/skills/validate.ts";
import { project } from "../e2e/cli.ts";
import { asNewUser, put, skillText } from "./installed.ts";

afterEach(() => vi.unstubAllEnvs());

const folderWith = (text, files = {}) => `${project({ "a/SKILL.md": text, ...files }).root}/a`;

it.for([
  ["\uFEFF---\r\nname: a\r\ndescription: >\r\n  Two\r\n  lines\r\n---\r\nBody", "a", "Two lines", undefined],
  ["---\nname: a\ndescription: Use when: asked\n  twice\n---\nBody", "a", "Use when: asked twice", /not valid YAML/],
  ["---\nname: a\ndescription: *Always* do\n---\nBody", "a", "*Always* do", /not valid YAML/],
  ["---\nname: a\ndescription: 测试\nhint: [x] [y]\n---\nBody", "a", "测试", /no key hint/],
  ["---\nname: 2048\ndescription: true\n---\nBody", "2048", "true", /not the folder's/],
  ["---\nname: My Skill\ndescription: x\n---\nBody", "My Skill", "x", /lower-case/],
  ["---\ndescription: x\n---\nBody", "a", "x", /name is missing/],
] as const)("loads %j", ([text, name, description, fault]) => {
  const skill = readSkill(folderWith(text));
  expect({ ...skill, body: readPage(skill) }).toMatchObject({ name, description, body: "Body" });
  expect(departuresOf(skill.folder).join()).toMatch(fault ?? /^$/);
});

it("takes the first of a name that may load, and says why the others do not", async () => {
  const { root, home } = project({
    ".agents/skills/both/SKILL.md": skillText("both"),
    ".agents/skills/mine/SKILL.md": skillText("mine"),
    ".agents/skills/bare/SKILL.md": "No front matter.",
    ".agents/skills/mute/SKILL.md": "---\nname: mute\n---\n",
  });
  asNewUser(home);
  put(home, { ".xiyou/skills/both/SKILL.md": skillText("both"), ".agents/skills/mine/SKILL.md": skillText("mine") });
  symlinkSync("loop", `${root}/.agents/skills/loop`);
  await approveSkills(root, ["both"], {});
  await approveSkills(root, ["both", "mine"], { user: true });
  const index = findSkills(root);
  const origins = ["both", "mine", "xiyou-refactor"].map((name) => skillNamed(index, name).origin);
  expect(origins).toEqual(["project", "user", "package"]);
  expect(index.refused.map(({ reason }) => reason)).toEqual(
    [/no front matter/, /not approved/, /no description/, /same name/].map((each) => expect.stringMatching(each)),
  );
  expect(() => skillNamed(index, "mute")).toThrow(/does not load.*no description/);
});

it("reads a section or a file, and nothing outside the folder", () => {
  const body = "# One\n## Two words\n```sh\n# comment\n```\n### Deep\nx\n## Three\ny";
  const skill = readSkill(folderWith(skillText("a", "", body), { "a/ref/b.md": "B", "private.md": "P" }));
  symlinkSync("../private.md", `${skill.folder}/link.md`);
  expect(readPage(skill, { section: "#two-words" })).toBe("## Two words\n```sh\n# comment\n```\n### Deep\nx");
  expect(readPage(skill, { file: "ref/b.md" })).toBe("B");
  for (const file of ["../private.md", "link.md"]) expect(() => readPage(skill, { file })).toThrow(/outside/);
  expect(() => readPage(skill, { file: "https://example.invalid/a.md" })).toThrow(/never fetched/);
  expect(() => readPage(skill, { section: "comment" })).toThrow(/One, Two words, Deep, Three/);
});

it.for([
  ["", []],
  ["allowed-tools: Bash(git add:*) Read WebFetch\n", ["write_file", "search_files"]],
  ["allowed-tools: Grep, Edit\n", ["read_file", "run_command"]],
  ["allowed-tools:\n  - read_file\n  - judge\n", ["write_file", "search_files", "run_command"]],
  ["allowed-tools: []\n", ["write_file", "read_file", "search_files", "run_command"]],
] as const)("narrows and never widens with %j", ([line, lost]) => {
  const role = loadRole("wukong");
  const { own } = narrowed(role, readSkill(folderWith(skillText("a", line))));
  expect(own).toEqual({ ...role.own, calls: role.own.calls.filter((name) => !lost.some((each) => each === name)) });
});
