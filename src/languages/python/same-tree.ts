import type { JobContext, ProjectPath, Sources } from "../types.ts";
import { runScript } from "./project/run-script.ts";
import { pythonOf } from "./project/toolchain.ts";

/** The files that differ only in comments, layout or line ends, by the interpreter's own syntax tree. */
export async function withSameTree(context: JobContext, before: Sources, after: Sources): Promise<ProjectPath[]> {
  const pairs = Object.entries(before)
    .map(([file, text]): [ProjectPath, [string, string]] => [file, [text, after[file] ?? ""]])
    .filter(([, [old, fresh]]) => roughly(old) === roughly(fresh));
  if (pairs.length === 0) return [];
  const { sandbox, workspace } = context;
  const { executable, readPaths } = pythonOf(workspace);
  const stdin = JSON.stringify(Object.fromEntries(pairs));
  const launch = { sandbox, executable, readPaths, flags: ["-I", "-S"], stdin, limits: { seconds: 60 } };
  const { exitCode, stdout } = await runScript("same_tree", launch);
  return exitCode === 0 ? (JSON.parse(stdout) as ProjectPath[]) : [];
}

/** Spares most real changes a process. It decides nothing: a pair that it misses is searched like any other. */
function roughly(text: string): string {
  return text.replace(/#.*|[\s"'(),;\\]/g, "").toLowerCase();
}
