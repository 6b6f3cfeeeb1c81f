import { join } from "node:path";
import iconv from "iconv-lite";
import { afterAll, describe, expect, it, vi } from "vitest";
import { chooseModels } from "../../src/agents/models/choice.ts";
import { readAgreementFile } from "../../src/goal/agreement-file.ts";
import { readWorkflow } from "../../src/phases/read.ts";
import { readTaskFiles } from "../../src/queue/task-file.ts";
import { readConfig } from "../../src/run/config.ts";
import { UsageError } from "../../src/run/errors.ts";
import { readDocument } from "../../src/skills/documents/index.ts";
import { readSkill, readSkillText } from "../../src/skills/parse.ts";
import { readPolicy } from "../../src/skills/trust/policy.ts";
import { project } from "../e2e/cli.ts";

const words = "重构 Привет";
const skill = `---\nname: notes\ndescription: >\n  ${words}\n---\nOne\nTwo\n`;
const { root, write } = project({ "我的 files/pyproject.toml": "", "我的 files/flow/SKILL.md": skill });
const folder = join(root, "我的 files");
vi.stubEnv("XDG_CONFIG_HOME", folder);
afterAll(() => vi.unstubAllEnvs());

const kinds: [kind: string, file: string, text: string, read: (path: string) => unknown][] = [
  ["the configuration", "xiyou.yaml", `seed: 1\nsensitive_words:\n  - ${words}\n`, () => readConfig(folder)],
  ["the skill policy", "xiyou.yaml", `skills:\n  sources:\n  - ${words}\n`, () => readPolicy(folder)],
  ["an agreement", "my terms.yaml", `budget: 5m\nkeep:\n  - ${words}\n`, (path) => readAgreementFile(path, ".")],
  ["the models", "xiyou/models.yaml", `roles:\n  bajie: {model: "ollama:${words}"}\n`, () => chooseModels()],
  [
    "a task",
    "my tasks.yaml",
    `task_id: a\ntitle: Tidy\ndescription: |\n  ${words}\n  Two\n`,
    (path) => readTaskFiles([path], folder),
  ],
  [
    "a workflow",
    "flow/workflow.yaml",
    `version: 1\nphases:\n  - {name: a, skill: notes, artifact: ${words}.md}\n`,
    () => readWorkflow(readSkill(join(folder, "flow"))),
  ],
  ["a skill", "notes/SKILL.md", skill, () => readSkillText(join(folder, "notes"))],
  ["requirements", "my needs.md", `# Title\n\n  ${words}\n`, readDocument],
];

describe.each(kinds)("%s", (kind, file, text, read) => {
  const saved = async (content: string | Uint8Array) => {
    write(join("我的 files", file), content);
    return read(join(folder, file));
  };
  const refuses = async (content: string | Uint8Array, cause: RegExp) => {
    await expect(saved(content)).rejects.toThrow(cause);
    await expect(saved(content)).rejects.toBeInstanceOf(UsageError);
  };

  it("reads the same with a byte order mark and any line ends", async () => {
    const clean = await saved(text);
    expect(JSON.stringify(clean)).toContain(words);
    for (const end of ["\n", "\r\n", "\r"]) expect(await saved(`\ufeff${text.replaceAll("\n", end)}`)).toEqual(clean);
    expect(await saved(text.trimEnd().concat(kind === "requirements" ? "\n" : ""))).toEqual(clean);
  });

  it("names an encoding that it does not read", async () => {
    await refuses(iconv.encode(text, "gbk"), /not UTF-8.*Save it/);
    const utf16 = Buffer.from(`\ufeff${text}`, "utf16le");
    if (kind === "requirements") expect(await saved(utf16)).toEqual(await saved(text));
    else await refuses(utf16, /UTF-16.*Save it as UTF-8/);
  });

  if (file.endsWith(".yaml"))
    it("names a tab that indents, and a glob with no quotes", async () => {
      await refuses(text.replace("\n  ", "\n\t"), /Indent with plain spaces/);
      await refuses("ignore:\n  - *.py\n", /needs quotes/);
    });
  else if (kind === "a skill")
    it("takes a tab that indents", async () => {
      await saved(text.replace(">\n  ", "\n\t"));
      expect(readSkill(join(folder, "notes")).description).toBe(words);
    });
});
