import { readFileSync, statSync } from "node:fs";
import { join, posix, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { checkSyntax } from "../../languages/across.ts";
import { withoutProbe } from "../../languages/adapter.ts";
import { isSourceFile, layoutOf } from "../../languages/layout.ts";
import { mostSourceBytes, textWithinLimits } from "../../languages/source-limits.ts";
import { lineFinder } from "../../languages/syntax/lines.ts";
import { languageOf } from "../../languages/syntax-of.ts";
import type { JobContext, ProjectPath, Sources } from "../../languages/types.ts";
import { NeedsMind, UsageError } from "../../run/errors.ts";
import type { EventLog } from "../../run/events.ts";
import { pathWithin, realPath } from "../../run/files.ts";
import type { RefactorOptions } from "../../run/options.ts";
import { count, someOf } from "../../run/words.ts";
import { findRoot, listFiles } from "../../run/workspace/index.ts";

interface Targets {
  root: string;
  files: ProjectPath[];
}

export const notASource: string = "is not a source file.";

/** The source files that the paths stand for, and the project that holds them. */
export async function findTargets(paths: string[], cwd: string, command: string, events: EventLog): Promise<Targets> {
  const example = `Example: xiyou ${command} src/utils.py`;
  if (paths.length === 0) throw new UsageError(`Name a file or a folder.\n${example}`);
  const found = paths.map((given) => {
    const stats = given === "" ? undefined : statSync(resolve(cwd, given), { throwIfNoEntry: false });
    if (stats) return { given, stats, path: realPath(resolve(cwd, given)) };
    throw new UsageError(
      `${given || '""'} does not exist. Check its spelling, and that it leads from ${cwd}.\n${example}`,
    );
  });
  const root = found
    .map(({ path }) => findRoot(path, cwd))
    .find((folder) => found.every(({ path }) => pathWithin(folder, path) !== undefined));
  if (!root) throw new UsageError("These paths lie in different projects. Give each project a run of its own.");

  const files = new Set<ProjectPath>();
  const suites: ProjectPath[] = [];
  for (const { given, stats, path } of found) {
    const file = pathWithin(root, path) || ".";
    if (stats.isDirectory()) {
      const all = await sourcesUnder(root, file);
      // A project's shell scripts and C extensions are taken only by name.
      const foreign = withoutProbe(all);
      const left = foreign.length < all.length ? foreign : [];
      const sources = all.filter((each) => !left.includes(each));
      if (sources.length === 0)
        throw new UsageError(`${given} holds no source files but tests, generated and ignored ones.`);
      const message = `${given} is a folder: taking its ${count(sources.length, "source file")} recursively, without tests, generated files and what .gitignore lists.`;
      events.emit({ type: "notice", message });
      if (left.length > 0)
        events.emit({
          type: "notice",
          message: `Left out, as in other languages: ${someOf(left)}. Name a file to take it.`,
        });
      for (const source of sources) files.add(source);
    } else {
      if (!stats.isFile() || !isSourceFile(file)) throw new UsageError(`${given} ${notASource}\n${example}`);
      if (command === "refactor" && layoutOf(file).isFoundAnywhere?.(file)) suites.push(file);
      else files.add(file);
    }
  }
  if (suites.length > 0) {
    const message = `Left out ${someOf(suites)}: tests judge a refactor, and take no part in it.`;
    if (files.size === 0) throw new UsageError(`${message} Name the code that they test.`);
    events.emit({ type: "notice", message });
  }
  const unpinnable = command === "pin" ? withoutProbe([...files]) : [];
  if (unpinnable.length > 0)
    throw new UsageError(`${someOf(unpinnable)}: pin writes tests only for Python, JavaScript and TypeScript.`);
  return { root, files: [...files] };
}

/** Refuses files that could be judged, but that nobody could rewrite. */
export function checkMind(files: ProjectPath[], { agentCommand, testCommand, only, hasModel }: RefactorOptions): void {
  const foreign = withoutProbe(files);
  if (foreign.length === 0) return;
  const problem = `${someOf(foreign)}: xiyou reads only Python, JavaScript and TypeScript`;
  if (only)
    throw new UsageError(`${problem}, so it cannot hold to --only here. Name the functions in --rules instead.`);
  if (testCommand && !agentCommand && !hasModel) {
    throw new NeedsMind(
      `${problem}, so its own rules cannot rewrite this. Give --agent-command, or edit a copy yourself and check it with xiyou verify.`,
    );
  }
}

async function sourcesUnder(root: string, folder: ProjectPath): Promise<ProjectPath[]> {
  return (await listFiles(root, folder)).filter(
    (file) =>
      isSourceFile(file) &&
      // A link's target is taken under its own name, or is not in the folder.
      realPath(join(root, file)) === join(root, file) &&
      layoutOf(file).isProductCode(join(root, folder), posix.relative(folder, file)),
  );
}

/** The files that do not parse, each with its line and cause. Refuses the run when no other is left. */
export async function unreadableFiles(
  context: JobContext,
  files: ProjectPath[],
  { toRewrite }: { toRewrite?: boolean } = {},
): Promise<Record<ProjectPath, string>> {
  const { sources, faults } = await readWithinLimits(context.workspace.original, files);
  for (const [file, text] of Object.entries(sources)) {
    // It ends a line for the interpreter, but not for the parser, patches or git.
    const loneReturn = toRewrite && languageOf(file) ? text.search(/\r(?![\r\n]|$)/) : -1;
    if (loneReturn < 0) continue;
    faults[file] = `${file}, line ${lineFinder(text)(loneReturn)} ends in CR alone. Save the file with LF or CRLF.`;
    delete sources[file];
  }
  for (const { file, line, cause } of await checkSyntax(context, sources))
    faults[file] = `${file}, line ${line}: ${cause}`;
  refuseIfNoneIsLeft(files, faults);
  return faults;
}

/** Leaves out the files that are past a limit, each with a warning. */
export async function withinLimits({ root, files }: Targets, events: EventLog): Promise<Targets> {
  const { sources, faults } = await readWithinLimits(root, files);
  refuseIfNoneIsLeft(files, faults);
  for (const fault of Object.values(faults)) events.emit({ type: "warning", message: `Skipping ${fault}` });
  return { root, files: Object.keys(sources) };
}

async function readWithinLimits(
  folder: string,
  files: ProjectPath[],
): Promise<{ sources: Sources; faults: Record<ProjectPath, string> }> {
  const faults: Record<ProjectPath, string> = {};
  const sources: Sources = {};
  for (const file of files) {
    const path = join(folder, file);
    try {
      if (statSync(path).size > mostSourceBytes) faults[file] = `${file} is larger than 2 MB`;
      else sources[file] = textWithinLimits(file, readFileSync(path));
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      faults[file] = error.message;
    }
    // The parser's native trees are freed only when the event loop turns.
    await setImmediate();
  }
  return { sources, faults };
}

function refuseIfNoneIsLeft(files: ProjectPath[], faults: Record<ProjectPath, string>): void {
  if (files.every((file) => file in faults)) throw new UsageError(Object.values(faults).join("\n"));
}
