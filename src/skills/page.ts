import { isAbsolute, posix, relative } from "node:path";
import { UsageError } from "../run/errors.ts";
import { filesUnder } from "../run/files.ts";
import { someOf } from "../run/words.ts";
import { mainFileOf, readSkillText, textIn } from "./parse.ts";
import type { Skill } from "./types.ts";

/** A part of a skill. By default, all of its SKILL.md. */
export interface Page {
  file?: string;
  /** A heading of that file. */
  section?: string;
}

/** The text of a page. A SKILL.md comes without its front matter. */
export function readPage({ folder }: Skill, { file, section }: Page = {}): string {
  if (file && /^[a-z][\w+.-]*:\/\//i.test(file)) throw new UsageError("A skill's links are never fetched.");
  if (file && isAbsolute(file)) throw new UsageError(`${file} must lead from the skill's folder.`);
  const text = file && !isMainFile(file) ? textIn(folder, file) : readSkillText(folder).body;
  return section ? sectionOf(text, section) : text;
}

export function isMainFile(file: string = ""): boolean {
  return /^(\.|skill\.md)$/i.test(posix.normalize(file));
}

/** What else a skill holds, from its folder. */
export async function filesOf({ folder }: Skill): Promise<string[]> {
  const files = await filesUnder(folder, (name) => name === ".git" || name === "node_modules");
  return files.map((file) => relative(folder, file)).filter((file) => file !== mainFileOf(folder));
}

/** From a heading to the next that is as high. A heading is known by its words, so a link's anchor names it too. */
function sectionOf(text: string, wanted: string): string {
  // A fence is matched first, so that a comment in it is no heading.
  const marks = text.matchAll(/^ *(`{3,}|~{3,})[\s\S]*?^ *\1|^(#{1,6}) +(.+)/gm);
  const headings = [...marks].flatMap(({ 2: hashes, 3: title, index }) =>
    hashes && title ? { depth: hashes.length, title, index } : [],
  );
  const letters = (title: string): string => title.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const start = headings.find(({ title }) => letters(title) === letters(wanted));
  const titles = headings.map(({ title }) => title);
  if (!start) throw new UsageError(`No section is called "${wanted}". There are: ${someOf(titles, 40) || "none"}.`);
  const end = headings.find(({ depth, index }) => index > start.index && depth <= start.depth);
  return text.slice(start.index, end?.index).trimEnd();
}
