import type { ProjectPath } from "./types.ts";

/** Who imports whom in a project, and which of its files are tests. */
export class ImportGraph {
  private known?: Map<string, ProjectPath[]>;

  /** `findUsers` gives, by module, the files that import it. It is called on first need. */
  constructor(
    private readonly tests: Set<ProjectPath>,
    private readonly findUsers: () => Map<string, ProjectPath[]>,
    private readonly moduleOf: (file: ProjectPath) => string = (file) => file,
  ) {}

  /** With `most`, only that many of the nearest. */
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
