import { existsSync } from "node:fs";
import { join } from "node:path";
import { asset } from "../../run/assets.ts";

/** What the sandbox must let Node read: itself, xiyou's probe, and the project's packages. */
export function nodeReadPaths(root: string): string[] {
  return [process.execPath, asset("dist"), join(root, "node_modules")].filter((path) => existsSync(path));
}

export function isJavaScript(file: string): boolean {
  return /\.([cm]?[jt]s|[jt]sx)$/.test(file) && !/\.d\.[cm]?ts$/.test(file);
}

/** Unlike any name that a project's own runner picks up. */
export const SUITE_ENDING: string = ".behaviour.cjs";

export function suiteName(file: string): string {
  return file.replaceAll("/", "__") + SUITE_ENDING;
}
