import type { ExamineOptions } from "../run/options.ts";

/** What `gate` takes. Mirrors the flags, but for those that name an output file. */
export interface GateOptions extends ExamineOptions {
  /** The branch or commit that the change will join. With `staged`, HEAD if absent. */
  base?: string;
  /** Check the index, and not the working tree. */
  staged?: boolean;
  /** Intended changes of behaviour, each as `name`, `path:name` or `path`. */
  accept?: string[];
  /** Check only the commits whose subject starts with `refactor:`. */
  refactorOnly?: boolean;
  /** Check only this share of the changed files. `index` counts from 1. */
  shard?: { index: number; count: number };
  /** Check only the changed files at or under these paths, from `cwd`. */
  paths?: string[];
  /** Files that the caller will write reports to. They are no part of the change. */
  outputs?: string[];
  /** False for `--no-cache`. */
  cache?: boolean;
}
