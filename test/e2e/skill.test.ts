import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { exitCodes } from "../../src/cli/output.ts";
import { project } from "./cli.ts";

const [, frontMatter = "", body = ""] = readFileSync("skills/xiyou-refactor/SKILL.md", "utf8").split(/^---$/m);
const flagsIn = (text: string): string[] => text.match(/(?<![\w-])--[a-z][a-z-]*/g) ?? [];

describe("the skill", () => {
  it("has the front matter that hosts need, and ships", () => {
    const { name, description } = parse(frontMatter);
    expect(name).toBe("xiyou-refactor");
    expect(description).toMatch(/^.{1,1024}$/);
    expect(JSON.parse(readFileSync("package.json", "utf8")).files).toContain("skills");
  });

  it("names only commands and flags that exist", async () => {
    const uses = [...body.matchAll(/`xiyou ((?:tasks |skills )?[a-z-]+)([^`]*)`/g)];
    const known: string[] = [];
    const { xiyou } = project({});
    for (const command of new Set(uses.map(([, name]) => name ?? ""))) {
      const { stdout } = await xiyou(...command.split(" "), "--help");
      expect(stdout).toContain(`Usage: xiyou ${command} `);
      const used = uses.filter(([, name]) => name === command).flatMap(([text]) => flagsIn(text));
      expect(flagsIn(stdout)).toEqual(expect.arrayContaining(used));
      known.push(...flagsIn(stdout));
    }
    expect(flagsIn(body).filter((flag) => !known.includes(flag))).toEqual([]);
  });

  it("gives each status its exit code", () => {
    const taught = [...body.matchAll(/^\| (\d) \| ([^|]+)/gm)].flatMap(([, code, statuses]) =>
      (statuses?.match(/[a-z-]+/g) ?? []).map((status) => [status, Number(code)]),
    );
    expect(Object.fromEntries(taught)).toEqual(exitCodes);
  });
});
