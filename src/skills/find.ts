import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { asset } from "../run/assets.ts";
import { UsageError } from "../run/errors.ts";
import { realPath } from "../run/files.ts";
import { someOf } from "../run/words.ts";
import { mainFileOf, readSkill } from "./parse.ts";
import { refusalToLoad } from "./trust/index.ts";
import type { Skill, SkillIndex } from "./types.ts";

const everywhere: Skill["origin"][] = ["project", "user", "package"];
const mostDepth: number = 6;

/** Of skills that share a name, the first that may load wins: the project's, the user's, the package's. */
export function findSkills(root: string, origins: Skill["origin"][] = everywhere): SkillIndex {
  const index: SkillIndex = { skills: [], refused: [] };
  const seen = new Set<string>();
  for (const origin of origins) {
    for (const folder of shelvesOf(origin, root).flatMap((shelf) => foldersIn(shelf, seen, index))) {
      try {
        const skill = readSkill(folder, origin);
        const winner = index.skills.find(({ name }) => name === skill.name);
        const reason = winner ? `${winner.folder} has the same name, and comes first.` : refusalToLoad(skill, root);
        if (reason) index.refused.push({ folder, name: skill.name, reason });
        else index.skills.push(skill);
      } catch (error) {
        index.refused.push({ folder, reason: (error as Error).message });
      }
    }
  }
  return index;
}

/** The skill of this name, or an error that says why there is none. */
export function skillNamed({ skills, refused }: SkillIndex, name: string): Skill {
  const wanted = name.normalize("NFKC");
  const skill = skills.find((each) => each.name === wanted) ?? skills.find(({ folder }) => basename(folder) === name);
  if (skill) return skill;
  const barred = refused.find((each) => each.name === wanted || basename(each.folder) === name);
  if (barred?.reason.startsWith(`The skill "${barred.name}"`)) throw new UsageError(barred.reason);
  if (barred) throw new UsageError(`The skill "${name}" does not load. ${barred.reason}`);
  const names = skills.map((each) => each.name);
  throw new UsageError(`No skill is called "${name}". Choose from: ${someOf(names, 20)}.`);
}

function shelvesOf(origin: Skill["origin"], root: string): string[] {
  if (origin === "package") return [asset("skills")];
  // In the home folder, the project's shelves are the user's.
  if (origin === "project" && realPath(root) === realPath(homedir())) return [];
  return [".xiyou", ".agents"].map((top) => join(origin === "user" ? homedir() : root, top, "skills"));
}

/** Skills may be sorted into folders, and linked from one shelf to another. */
function foldersIn(folder: string, seen: Set<string>, index: SkillIndex, depth: number = 0): string[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory() || seen.has(realPath(folder))) return [];
  seen.add(realPath(folder));
  if (depth > 0 && mainFileOf(folder)) return [folder];
  if (depth === mostDepth) return [];
  try {
    const names = readdirSync(folder).filter((name) => !name.startsWith(".") && name !== "node_modules");
    return names.sort().flatMap((name) => foldersIn(join(folder, name), seen, index, depth + 1));
  } catch (error) {
    index.refused.push({ folder, reason: (error as Error).message });
    return [];
  }
}
