import { shellCommand } from "../reports/text.ts";
import type { AnyManifest } from "../src/run/manifest.ts";

export function resumeCommand({ id, options }: AnyManifest): string {
  return shellCommand(["xiyou", "resume", options.workDir ?? id]);
}
