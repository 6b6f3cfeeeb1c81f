import { basename } from "node:path";
import { UsageError } from "../run/errors.ts";
import { realPath } from "../run/files.ts";
import { mostCharacters } from "./index-text.ts";
import { readSkillText, type SkillText } from "./parse.ts";

const keys: string[] = ["name", "description", "license", "compatibility", "metadata", "allowed-tools"];

/** Where a folder departs from the Agent Skills specification. Most such skills still load. */
export function departuresOf(folder: string): string[] {
  try {
    return departuresIn(readSkillText(realPath(folder)), basename(folder));
  } catch (error) {
    if (error instanceof UsageError) return [error.message];
    throw error;
  }
}

function departuresIn({ frontMatter, yamlFault }: SkillText, folderName: string): string[] {
  const faults = yamlFault ? [`The front matter is not valid YAML: ${yamlFault}.`] : [];
  const unknown = Object.keys(frontMatter).filter((key) => !keys.includes(key));
  if (unknown.length > 0) faults.push(`The specification has no key ${unknown.join(", ")}. Put it under metadata.`);
  for (const [key, most] of Object.entries(mostCharacters)) {
    const value = frontMatter[key] ?? "";
    if (typeof value !== "string") faults.push(`The ${key} must be text.`);
    else if (!value.trim() && key !== "compatibility") faults.push(`The ${key} is missing.`);
    else if ([...value].length > most) faults.push(`The ${key} is over ${most} characters.`);
  }
  const name = typeof frontMatter.name === "string" ? frontMatter.name.trim().normalize("NFKC") : "";
  if (!name) return faults;
  if (name !== name.toLowerCase() || !/^[\p{L}\p{N}]+(-[\p{L}\p{N}]+)*$/u.test(name))
    faults.push(`The name "${name}" must be lower-case letters and digits, with single hyphens between them.`);
  if (name !== folderName.normalize("NFKC")) faults.push(`The name "${name}" is not the folder's, "${folderName}".`);
  return faults;
}
