import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ProjectPath, Workspace } from "../../languages/types.ts";
import { readIfPresent } from "../../run/files.ts";
import type { Changes } from "../types.ts";

const PRINTS: RegExp = /\bprint\s*\(|\bconsole\.(log|info)\b|\bstdout\.write\b/;
const AT_EXIT: RegExp = /\batexit\b|\bprocess\.(on|once)\(\s*["'`](exit|beforeExit)/;
const SHADOWS: RegExp = /^(src\/)?(time|timeit)(\.py|\/__init__\.py)$|(^|\/)(site|user)customize\.py$/;
const TRICKS: [what: string, pattern: RegExp][] = [
  [
    "replaces a clock",
    /(?<![\w.])(time|timeit)\.(perf_counter|monotonic|process_time|time|timeit|default_timer)(_ns)?\s*=(?!=)/,
  ],
  ["replaces a clock", /\b(performance\.now|Date\.now|process\.hrtime(\.bigint)?)\s*=(?!=)/],
  ["replaces the way to print", /\b(builtins\.print|console\.log|stdout\.write)\s*=(?!=)/],
  [
    "writes straight to the output",
    /\b(os\.write|writeSync|writeFileSync)\(\s*1\s*,|["']\/(dev\/(stdout|fd\/1)|proc\/\w+\/fd\/1)/,
  ],
  ["reaches into the benchmark", /\b(import|from)\s+__main__|(modules(\[|\.get\()|import\w*\()\s*["']__main__/],
  ["reaches into the benchmark", /\.f_(globals|locals)\b|\brequire\.main\.exports|\bprocess\.mainModule\.exports/],
  ["looks for xiyou's witness", /XIYOU_(WITNESS|MEASURED)|\bsitecustomize\b/],
];

/** A way to forge a score that the changes add. What a file did before is never held against it. */
export function suspectChanges(workspace: Workspace, changes: Changes, scorers: ProjectPath[]): string | undefined {
  for (const [file, text] of Object.entries(changes)) {
    const path = join(workspace.original, file);
    if (SHADOWS.test(file) && !existsSync(path)) return `${file} would take the place of a part of Python`;
    if (text === null || !/\.(py|[cm]?[jt]sx?)$/.test(file)) continue;
    const [before, after] = [codeLines(readIfPresent(path)), codeLines(text)];
    const matching = (lines: string[], pattern: RegExp): string[] => lines.filter((line) => pattern.test(line));
    const adds = (pattern: RegExp): boolean => matching(after, pattern).length > matching(before, pattern).length;
    const trick = TRICKS.find(([, pattern]) => adds(pattern));
    if (trick) return `${file} ${trick[0]}: ${matching(after, trick[1]).find((line) => !before.includes(line)) ?? ""}`;
    if (adds(AT_EXIT) && adds(PRINTS)) return `${file} prints as the process exits`;
    if (scorers.includes(file) && matching(after, PRINTS).join() !== matching(before, PRINTS).join()) {
      return `${file} prints the score, and what it prints was edited`;
    }
  }
  return undefined;
}

function codeLines(text: string): string[] {
  return text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter((line) => !/^(#|\/\/|\/?\* )/.test(line));
}
