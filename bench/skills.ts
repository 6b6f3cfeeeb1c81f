// npm run bench:skills -- FOLDER...
import { readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { scanSkill } from "../src/skills/scan/index.ts";
import { printTable } from "./tools.ts";

const folders: string[] = process.argv.slice(2);
if (folders.length === 0) throw new Error("Give folders that hold skills, such as clones or installed npm packages.");

// Each finding that blocks is printed, since only a reader can say whether it is right.
const rows: string[][] = folders.map((folder) => {
  const found = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => basename(file) === "SKILL.md")
    .map((file) => realpathSync(join(folder, dirname(file))));
  const skills = [...new Set(found)];
  const started = performance.now();
  const blocked = skills.filter((skill) => {
    const blocking = scanSkill(skill).findings.filter(({ blocks }) => blocks);
    for (const { file, line, message } of blocking) console.log(`${join(skill, file)}:${line} ${message}`);
    return blocking.length > 0;
  });
  return [basename(folder), `${skills.length}`, `${blocked.length}`, ((performance.now() - started) / 1000).toFixed(1)];
});
printTable(["Folder", "Skills", "Blocked", "Seconds"], rows);
