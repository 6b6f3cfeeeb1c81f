import { asset } from "../../run/assets.ts";
import type { JobContext, ProjectPath, Sources } from "../types.ts";
import { pythonOf } from "./project/toolchain.ts";

/** The files that differ only in comments, layout or line ends, by the interpreter's own syntax tree. */
export async function withSameTree(context: JobContext, before: Sources, after: Sources): Promise<ProjectPath[]> {
  const pairs = Object.entries(before)
    .map(([file, text]): [ProjectPath, [string, string]] => [file, [text, after[file] ?? ""]])
    .filter(([, [old, fresh]]) => roughly(old) === roughly(fresh));
  if (pairs.length === 0) return [];
  const { scratch } = context.workspace;
  const python = pythonOf(context.workspace);
  const script = asset("sandbox/probes/python/ask_same_tree.py");
  const { exitCode, stdout } = await context.sandbox.run({
    purpose: "toolchain",
    command: [python.executable, "-B", "-I", "-S", script],
    cwd: scratch,
    read: [...python.readPaths, script],
    write: [scratch],
    stdin: JSON.stringify(Object.fromEntries(pairs)),
    limits: { seconds: 60 },
  });
  return exitCode === 0 ? (JSON.parse(stdout) as ProjectPath[]) : [];
}

/** Spares most real changes a process. It decides nothing: a pair that it misses is searched like any other. */
function roughly(text: string): string {
  return text.replace(/#.*|[\s"'(),;\\]/g, "").toLowerCase();
}
