import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { makeScratch, sweepScratch } from "../../src/run/scratch.ts";
import { WorkFolder } from "../../src/run/work-folder.ts";
import { folderWith } from "../project/projects.ts";

it("sweeps the folders of dead processes, and no others", async () => {
  const base = folderWith({ "xiyou-unmarked/file": "" });
  const dead = spawnSync("true").pid;
  const owners = {
    alive: (own) => own,
    dead: (own) => own.replace(/^\d+/, dead),
    elsewhere: () => `${dead}@another container`,
  };
  for (const [name, owner] of Object.entries(owners)) {
    const [folder, link] = [join(base, `xiyou-${name}`), join(base, `xiyou-${name}.xiyou-owner`)];
    makeScratch(folder);
    folderWith({ "original/a.py": "" }, folder);
    const text = owner(readlinkSync(link));
    rmSync(link);
    symlinkSync(text, link);
  }
  await sweepScratch(base);
  expect(readdirSync(base).map((name) => name.replace(".xiyou-owner", "'"))).toEqual(
    ["alive", "alive'", "elsewhere", "elsewhere'", "unmarked"].map((name) => `xiyou-${name}`),
  );
});

it("clears a work folder of half-written files and lines", async () => {
  const partial = [".", "code/src", "versions/design/v1", ".xiyou-state/notes"].map((at) => `${at}/.1.xiyou-partial`);
  const folder = folderWith({
    ...Object.fromEntries(partial.map((path) => [path, "half"])),
    "code/src/a.py": "",
    "events.jsonl": '{"text":"é"}\n{"ty',
  });
  await new WorkFolder(folder).mend();
  expect(readdirSync(folder, { recursive: true }).filter((name) => /\.(py|xiyou-partial)$/.test(name))).toEqual([
    "code/src/a.py",
  ]);
  expect(readFileSync(join(folder, "events.jsonl"), "utf8")).toBe('{"text":"é"}\n');
});
