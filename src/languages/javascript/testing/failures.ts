import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { readIfPresent } from "../../../run/files.ts";
import { isWithin, realPathIfPresent } from "../../../run/workspace/paths.ts";
import type { TestResult } from "../../test-runner.ts";

const LONGEST_LINE = 200;

/** Finds where in the project a failure arose, and leaves only the project's own frames in its message. */
export function explained(result: TestResult, root: string): TestResult {
  if (result.outcome !== "failed") return result;
  const lines = result.message
    .replaceAll(`${pathToFileURL(root).href}/`, `${root}/`)
    .split("\n")
    .filter((line) => !/^\s+at /.test(line) || placeIn(line, root));
  const message = lines.join("\n").trim();
  const [file, line] = lines.map((each) => placeIn(each, root)).find(Boolean) ?? [];
  if (!file || !line) return { ...result, message };
  const path = realPathIfPresent(join(root, file));
  const isReadable = path && isWithin(root, path) && statSync(path).isFile();
  const code = isReadable ? readIfPresent(path).split("\n")[line - 1]?.trim() : undefined;
  return { ...result, raisedIn: file, message: code ? `> ${code.slice(0, LONGEST_LINE)}\n${message}` : message };
}

/** Runners give a frame's path whole, or from the folder that they ran in. */
function placeIn(text: string, root: string): [file: string, line: number] | undefined {
  const frame = /^\s+at (?:.*\()?([^/(][^:(]*\.[cm]?[jt]sx?:\d+)/.exec(text)?.[1];
  const place = text.split(`${root}/`)[1] ?? frame ?? "";
  const [, file, line] = /^([^:]+):(\d+)/.exec(place) ?? [];
  return file && !/(^|\/)(node_modules|\.\.)\//.test(file) ? [file, Number(line)] : undefined;
}
