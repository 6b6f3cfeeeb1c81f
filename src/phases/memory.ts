import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { UsageError } from "../run/errors.ts";
import { readIfPresent } from "../run/files.ts";
import { refuseNewer } from "../run/formats.ts";
import { originOf } from "../run/workspace/origin.ts";

const versionLine: RegExp = /^\{\s*"memoryVersion":\s*(\d+)\s*\}$/;

/** What a workflow's earlier runs in this project asked to be remembered, oldest first. */
export function recall(root: string, workflow: string): unknown[] {
  const path = memoryPath(root, workflow);
  return [...linesIn(readIfPresent(path), path)].map((line) => {
    try {
      return JSON.parse(line);
    } catch {
      throw new UsageError(`${path} holds a line that is not JSON: ${line.slice(0, 60)}`);
    }
  });
}

/** A value to a line, appended, so that runs which end together lose nothing. */
export function remember(root: string, workflow: string, values: unknown[]): void {
  const path = memoryPath(root, workflow);
  const earlier = readIfPresent(path);
  const known = linesIn(earlier, path);
  const fresh = [...new Set(values.map((value) => JSON.stringify(value)))].filter((line) => !known.has(line));
  if (fresh.length === 0) return;
  if (!earlier) fresh.unshift(JSON.stringify({ memoryVersion: 1 }));
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, `${/[^\n]$/.test(earlier) ? "\n" : ""}${fresh.join("\n")}\n`);
}

function linesIn(text: string, path: string): Set<string> {
  const lines = text.split("\n").map((line) => line.trim());
  for (const line of lines) refuseNewer(path, versionLine.exec(line)?.[1]);
  return new Set(lines.filter((line) => line && !versionLine.test(line)));
}

function memoryPath(root: string, workflow: string): string {
  return join(originOf(root), ".xiyou", "memory", `${encodeURIComponent(workflow)}.jsonl`);
}
