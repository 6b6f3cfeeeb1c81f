import type { Job } from "./job.ts";

/** What the routes share. */
export interface WebContext {
  root: string;
  /** The work folder of a run. Any other id is a 404. */
  folderOf(id: string): string;
  /** Whether any process works on that run. */
  isBusy(id: string): boolean;
  /**
   * Starts a run in a process of its own, with the model, agent and sandbox of the server's flags. Gives its id once it
   * has started, and rejects with a `UsageError` if it cannot.
   */
  start(job: Job): Promise<string>;
}
