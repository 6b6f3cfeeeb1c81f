import { refactor } from "../../graphs/start.ts";
import { project } from "../e2e/cli.ts";
import type { Scripted } from "./scripted.ts";

/** Starts a short refactor of a new project that holds these files. */
export function run(files: Record<string, string>, model: Scripted | undefined, options: object = {}) {
  const place = project(files);
  const asked = { paths: Object.keys(files), cwd: place.root, workDir: "out", budget: 300, maxRetries: 1, ...options };
  return { ...place, ended: refactor(asked, { model }) };
}
