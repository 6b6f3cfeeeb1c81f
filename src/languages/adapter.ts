import { javascript } from "./javascript/adapter.ts";
import type { Specimen } from "./probing/specimen.ts";
import { python } from "./python/adapter.ts";
import type { TestRunner } from "./test-runner.ts";
import type { JobContext, ProjectPath, Sources, Workspace } from "./types.ts";

/** All that `verify` and `pin` need from a language. */
export interface Adapter {
  /** Loads the original in the sandbox, and the candidate beside it. A string says why the original would not load. */
  open(context: JobContext, file: ProjectPath, tests: ProjectPath[], candidate?: Sources): Promise<Specimen | string>;
  openRunner(context: JobContext): TestRunner;
  /** Boots probes before they are asked for. The result ends those that never were. */
  startProbesAhead?(context: JobContext, count: number): () => Promise<unknown>;
  /** The project's tests that reach these files. */
  relatedTests(workspace: Workspace, files: ProjectPath[]): ProjectPath[] | Promise<ProjectPath[]>;
  /** The files that differ only in comments, layout or line ends. */
  withSameTree(context: JobContext, before: Sources, after: Sources): Promise<ProjectPath[]>;
  checkSyntax(context: JobContext, sources: Sources): Promise<{ file: ProjectPath; line: number; cause: string }[]>;
  runtime(workspace: Workspace): { executable: string; version: string };
  /** The command that runs the saved tests of these files. */
  rerun(workspace: Workspace, folder: string, files: ProjectPath[]): string[];
}

export function adapterOf(workspace: Pick<Workspace, "python">): Adapter {
  return workspace.python ? python : javascript;
}
