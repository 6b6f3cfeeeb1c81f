import { readdir } from "node:fs/promises";
import { join, relative } from "node:path";
import { remembered } from "../run/remember.ts";
import type { ProjectPath, Workspace } from "./types.ts";

interface ImportQuestions {
  /** The project's test files that reach any of `files`, directly or not. With `most`, only that many of the nearest. */
  relatedTests(workspace: Workspace, files: ProjectPath[], most?: number): Promise<ProjectPath[]>;
  /** The files that import one of `files`, directly or through other modules. */
  importersOf(workspace: Workspace, files: ProjectPath[]): Promise<Set<ProjectPath>>;
}

/** A snapshot never changes, so it is scanned once. `scan` gets all of its files. */
export function importQuestions(scan: (workspace: Workspace, files: ProjectPath[]) => ImportGraph): ImportQuestions {
  const graphOf = remembered(async (workspace: Workspace) => scan(workspace, await filesOf(workspace)));
  return {
    relatedTests: async (workspace, files, most) => (await graphOf(workspace)).testsReaching(files, most),
    importersOf: async (workspace, files) => (await graphOf(workspace)).importersOf(files),
  };
}

/** Who imports whom in a project, and which of its files are tests. */
export class ImportGraph {
  private known?: Map<string, ProjectPath[]>;

  /** `findUsers` gives, by module, the files that import it. It is called on first need. */
  constructor(
    private readonly tests: Set<ProjectPath>,
    private readonly findUsers: () => Map<string, ProjectPath[]>,
    private readonly moduleOf: (file: ProjectPath) => string = (file) => file,
  ) {}

  testsReaching(files: ProjectPath[], most?: number): ProjectPath[] {
    const reached = this.tests.size > 0 ? this.withUsers(files) : [];
    return [...reached]
      .filter((file) => this.tests.has(file))
      .slice(0, most)
      .sort();
  }

  importersOf(files: ProjectPath[]): Set<ProjectPath> {
    return this.withUsers(files.flatMap((file) => this.usersOf(file).filter((user) => user !== file)));
  }

  private withUsers(files: ProjectPath[]): Set<ProjectPath> {
    const reached = new Set(files);
    for (const file of reached) for (const user of this.usersOf(file)) reached.add(user);
    return reached;
  }

  private usersOf(file: ProjectPath): ProjectPath[] {
    this.known ??= this.findUsers();
    return this.known.get(this.moduleOf(file)) ?? [];
  }
}

async function filesOf({ original }: Workspace): Promise<ProjectPath[]> {
  const entries = await readdir(original, { recursive: true, withFileTypes: true });
  return entries.flatMap((entry) =>
    entry.isDirectory() ? [] : relative(original, join(entry.parentPath, entry.name)),
  );
}
