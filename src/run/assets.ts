import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const packageRoot: string = nearestPackage(dirname(fileURLToPath(import.meta.url)));

/** A file that ships with xiyou, by its path from the package's root. The same from source and from the bundle. */
export function asset(...path: string[]): string {
  return join(packageRoot, ...path);
}

/** The text of prompts/NAME.md. */
export function promptText(name: string): string {
  return readFileSync(asset("prompts", `${name}.md`), "utf8").trim();
}

function nearestPackage(folder: string): string {
  return existsSync(join(folder, "package.json")) || dirname(folder) === folder
    ? folder
    : nearestPackage(dirname(folder));
}
