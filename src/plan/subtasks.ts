import { posix } from "node:path";
import { isSourceFile } from "../languages/layout.ts";
import { someOf } from "../run/words.ts";
import type { Demand, Job, Kind, Subtask, Touched } from "./types.ts";

export interface Located extends Demand {
  touched: Touched[];
}

const mostSubtasks: number = 20;

/** Runs of their own where the work falls apart by demand or by file. Otherwise, the steps of the one run. */
export function subtasksOf(demands: Located[], kind: Kind, touched: Touched[]): Subtask[] {
  const run = (title: string, its: Kind, code: Touched[]): Subtask => ({
    title,
    files: code.map(({ path }) => path),
    job: jobFor(title, its, code),
  });
  const isApart = demands.every((demand) => demand.kind !== "unknown" && demand.touched.length > 0);
  if (demands.length > 1 && isApart) return demands.map((demand) => run(demand.text, demand.kind, demand.touched));
  if (touched.length > 1 && jobFor("", kind, touched).workflow === "refactor") {
    const each = Math.ceil(touched.length / mostSubtasks);
    return Array.from({ length: Math.ceil(touched.length / each) }, (_, index) => {
      const group = touched.slice(index * each, (index + 1) * each);
      return run(`Refactor ${someOf(group.map(({ path }) => path))}`, kind, group);
    });
  }
  const [before, after] = around[kind] ?? [
    "Agree on tests that show it is done",
    "Run those tests and the project's own",
  ];
  const files = touched.map(({ path }) => path);
  return [before, ...demands.map(({ text }) => text), after].map((title) => ({ title, files }));
}

const around: Partial<Record<Kind, [string, string]>> = {
  refactor: ["Pin today's behaviour with tests", "Show that it behaves the same"],
  optimize: ["Agree on a benchmark, and measure today's code", "Measure again, and run the tests"],
};

export function jobFor(goal: string, kind: Kind, touched: Touched[]): Job {
  const paths = touched.map(({ path }) => path);
  if (kind === "refactor" && paths.length > 0 && paths.every(isSourceFile)) {
    const only = touched.every(({ names }) => names.length > 0) && touched.flatMap(({ names }) => names);
    return { workflow: "refactor", options: { paths, ...(only && { only }) } };
  }
  // A guess must not fence the work in, and a feature may need new files.
  const isFenced = paths.length > 0 && kind !== "feature" && touched.every(({ isGuess }) => !isGuess);
  const editable = (isFenced || (kind === "docs" && paths.length > 0)) && kind !== "tests" && paths;
  return { workflow: kind === "optimize" ? "optimize" : "develop", options: { goal, ...(editable && { editable }) } };
}

/** What a queued job may change. Work that is not fenced in may add files beside those that were found. */
export function reachOf({ workflow, options }: Job, files: string[]): string[] {
  if (workflow !== "develop" || options.editable) return files;
  return [...new Set(files.map((file) => posix.dirname(file)))];
}
