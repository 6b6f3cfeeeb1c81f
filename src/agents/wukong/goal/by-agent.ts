import { existsSync } from "node:fs";
import { lstat, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Bounds, Changes } from "../../../goal/types.ts";
import type { ProjectPath } from "../../../languages/types.ts";
import { UsageError } from "../../../run/errors.ts";
import { readIfPresent } from "../../../run/files.ts";
import type { OutsideAgent } from "../../../run/options.ts";
import { someOf } from "../../../run/words.ts";
import { ignoreRules } from "../../../run/workspace/walk.ts";
import type { Agent } from "../../agent.ts";
import { bullets } from "../../models/prompt.ts";
import { workInCopy } from "../in-copy.ts";
import { type Fingerprints, isBuildOutput, readEdit } from "../working-copy.ts";
import { isEditable } from "./bounds.ts";
import { briefOf, goalPrompt } from "./brief.ts";
import { mostFileBytes, trespassOf } from "./trespass.ts";
import type { PursueCard, Pursuit } from "./types.ts";

/** The edits that the user's own agent leaves are its answer. */
export function pursueByAgent(agent: Agent, card: PursueCard, outside: OutsideAgent, base: Changes): Promise<Pursuit> {
  const { original } = agent.stage.workspace;
  const { bounds, attempt, deadline } = card;
  const task = { ...outside, input: cardText(card), attempt, deadline, base, isBaseKept: true };
  return workInCopy(agent, task, async ({ copy, edited, before, log, failure, tampering, isLate }) => {
    if (tampering || isLate) return { changes: base, fault: tampering, isLate: !tampering, log };
    const isLitter = litterTest(original, bounds, before);
    const changes = { ...base };
    const faults: string[] = [];
    for (const file of edited.filter((each) => !isLitter(each))) {
      const found = await readChange(original, copy, bounds, file);
      if ("fault" in found) faults.push(found.fault);
      else if (found.isOriginal) delete changes[file];
      else changes[file] = found.text;
    }
    return { changes, fault: faults.length > 0 ? `The agent ${someOf(faults)}.` : failure, log };
  });
}

/** New files that building or testing left. A glob such as `src/**` claims `src/build/`, but `**` claims no `dist/`. */
function litterTest(original: string, bounds: Bounds, before: Fingerprints): (file: ProjectPath) => boolean {
  const ignored = ignoreRules(readIfPresent(join(original, ".gitignore")));
  const named = { ...bounds, editable: bounds.editable.filter((glob) => !glob.startsWith("*")) };
  const isCompiled = /\.(class|o|tsbuildinfo)$|\.egg-info\/|(^|\/)target\//;
  return (file) => {
    if (before.has(file) || existsSync(join(original, file))) return false;
    if (ignored.ignores(file)) return true;
    return isBuildOutput(file, before) && (isCompiled.test(file) || !isEditable(named, file));
  };
}

async function readChange(
  original: string,
  copy: string,
  bounds: Bounds,
  file: ProjectPath,
): Promise<{ text: string | null; isOriginal: boolean } | { fault: string }> {
  const [was, is] = await Promise.all([original, copy].map((top) => lstat(join(top, file)).catch(() => undefined)));
  const isRemoved = !is || is.isDirectory();
  const trespass = trespassOf(original, bounds, file, isRemoved);
  if (trespass) return { fault: trespass };
  for (const [top, stats] of [[copy, is] as const, [original, was] as const]) {
    if (!stats || stats.isDirectory()) continue;
    if (!stats.isFile()) return { fault: `touched ${file}, a ${stats.isSymbolicLink() ? "symlink" : "special file"}` };
    if (stats.size > mostFileBytes) return { fault: `touched ${file}, which is over 1 MB` };
    if ((await readFile(join(top, file))).includes(0)) return { fault: `touched ${file}, a binary file` };
  }
  if (isRemoved) return { text: null, isOriginal: !was?.isFile() };
  try {
    return await readEdit(original, copy, file);
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { fault: `left ${file} unreadable (${error.message})` };
  }
}

function cardText(card: PursueCard): string {
  const { workflow, attempt, files, advice, feedback } = card;
  const sections = [
    goalPrompt(workflow),
    goalPrompt("agent"),
    `# Task card, attempt ${attempt}`,
    briefOf(card),
    files.length > 0 ? `## Read first\n\n${bullets(files.slice(0, 40))}` : [],
    advice ? `## A reviewer's instructions\n\n${advice}` : [],
    feedback ? `## What became of the last attempt\n\n${feedback}` : [],
  ];
  return `${sections.flat().join("\n\n")}\n`;
}
