import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Door } from "./doors.ts";
import type { Feature, Size } from "./features.ts";

export interface Measured {
  status: string;
  seconds: number;
  /** The peak of the largest process. */
  megabytes: number;
}

/** Does one job in a fresh project, from the start of the process to its answer. */
export async function measure(feature: Feature, enter: Door, size: Size): Promise<Measured> {
  const folder = mkdtempSync(join(tmpdir(), "bench-"));
  const [cwd, peak] = [join(folder, "project"), join(folder, "peak.txt")];
  try {
    mkdirSync(cwd);
    // The gate keeps results by content, so each project must differ.
    writeFileSync(join(cwd, "pyproject.toml"), `# ${folder}\n`);
    const job = feature.setUp(cwd, size === "small" ? 1 : 10);
    const node = ["time", "--quiet", "--format", "%M", "--output", peak, process.execPath];
    const answer = await enter(job, { cwd, node }).catch((error: Error) => {
      console.error(`${job.name} failed: ${error.message}`);
      return { status: "error", seconds: Number.NaN };
    });
    return { ...answer, megabytes: Math.round((existsSync(peak) ? Number(readFileSync(peak, "utf8")) : 0) / 1024) };
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
