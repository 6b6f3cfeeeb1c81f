import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { parseDocument } from "yaml";
import { UsageError } from "../run/errors.ts";
import { pathWithin, realPath } from "../run/files.ts";
import { readUserText } from "../run/user-text.ts";
import type { Skill } from "./types.ts";

export interface SkillText {
  frontMatter: Record<string, unknown>;
  body: string;
  /** Why the front matter is not YAML, if it had to be read line by line. */
  yamlFault?: string;
}

const mostBytes: number = 2 ** 20;

/** Reads a skill as leniently as other agents do. Whether it may load is for `findSkills` to say. */
export function readSkill(path: string, origin: Skill["origin"] = "project"): Skill {
  const folder = realPath(path);
  const { frontMatter } = readSkillText(folder);
  const description = inOneLine(frontMatter.description);
  if (!description) throw new UsageError(`The SKILL.md in ${path} has no description, so no agent could pick it.`);
  const name = (inOneLine(frontMatter.name) || basename(path)).normalize("NFKC");
  return { name, description, folder, origin, frontMatter, isWorkflow: isFile(join(folder, "workflow.yaml")) };
}

export function readSkillText(folder: string): SkillText {
  const file = mainFileOf(folder);
  if (!file) throw new UsageError(`${folder} holds no SKILL.md.`);
  const [, head, body = ""] = /^\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)/msy.exec(textIn(folder, file)) ?? [];
  if (head === undefined) throw new UsageError(`${join(folder, file)} has no front matter between two lines of ---.`);
  const { value, fault } = fromYaml(head);
  return { frontMatter: value ?? keyByKey(head), body: body.trim(), yamlFault: fault };
}

export function mainFileOf(folder: string): string | undefined {
  return ["SKILL.md", "skill.md"].find((name) => isFile(join(folder, name)));
}

/** A text file of the skill in this real folder. No path or link leads out of it. */
export function textIn(folder: string, file: string): string {
  const path = realPath(join(folder, file));
  if (pathWithin(folder, path) === undefined) throw new UsageError(`${file} lies outside the skill's folder.`);
  if (!isFile(path)) throw new UsageError(`The skill has no file ${file}.`);
  if (statSync(path).size > mostBytes) throw new UsageError(`${file} is over 1 MB.`);
  return readUserText(path, file);
}

/** Every scalar is text, as it is for the reference validator: `name: 2048` is a name. */
function fromYaml(text: string): { value?: Record<string, unknown>; fault?: string } {
  const document = parseDocument(text, { schema: "failsafe", logLevel: "error" });
  const [error] = document.errors;
  if (error) return { fault: error.message.replace(/:?\n.*/s, "") };
  try {
    const value = document.toJS();
    return value?.constructor === Object ? { value } : { fault: "It holds no keys" };
  } catch (thrown) {
    // `description: *Always* use this` is an alias that leads nowhere.
    return { fault: (thrown as Error).message };
  }
}

/** Authors write `description: Use when: ...`. A value that is not YAML is taken as it stands. */
function keyByKey(head: string): Record<string, unknown> {
  const entries = head.split(/^(?=[\w-]+:)/m).flatMap((entry) => {
    const [, key, rest = ""] = /^([\w-]+):(.*)/s.exec(entry) ?? [];
    return key ? [[key, fromYaml(entry).value?.[key] ?? rest.trim().replace(/^(["'])(.*)\1$/s, "$2")]] : [];
  });
  return Object.fromEntries(entries);
}

/** `description: [Draft notes]` is a list to YAML, and words to its author. */
function inOneLine(value: unknown): string {
  const words = [value].flat().filter((each) => typeof each === "string");
  return words.join(", ").replace(/\s+/g, " ").trim();
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
