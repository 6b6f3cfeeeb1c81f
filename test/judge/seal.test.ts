import { rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect, it } from "vitest";
import { seal } from "../../src/judge/seal.ts";
import { hashFiles } from "../../src/run/workspace/index.ts";
import { folderWith } from "../project/projects.ts";

it.each([0, 50])("sees an edit that keeps size and date, in files %i ms old", async (age) => {
  const files = { edited: "a", gone: "a", rewritten: "a", untouched: "a" };
  const folder = folderWith(files);
  const hashes = hashFiles(folder, Object.keys(files));
  await setTimeout(age);
  const sealed = seal(folder, Object.keys(files), (file) => hashes[file]);
  const { atime, mtime } = statSync(join(folder, "edited"));
  writeFileSync(join(folder, "edited"), "b");
  utimesSync(join(folder, "edited"), atime, mtime);
  writeFileSync(join(folder, "rewritten"), "a");
  rmSync(join(folder, "gone"));
  expect(sealed.broken(folder)).toEqual(["edited", "gone"]);
});
