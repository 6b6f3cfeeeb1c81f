import { existsSync } from "node:fs";
import { UsageError } from "../src/run/errors.ts";
import type { Backend } from "./backend.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { canaryFault } from "./canary.ts";
import { createSandbox } from "./create.ts";
import { landlock } from "./landlock/backend.ts";
import { seatbelt } from "./seatbelt.ts";
import type { BackendName, Sandbox, Widening } from "./types.ts";
import { unconfined } from "./unconfined.ts";

export { explainRefusal } from "./refusal.ts";
export { isSecretFile } from "./secrets.ts";

interface SandboxOptions {
  widening: Widening;
  /** `--no-sandbox`. */
  disabled: boolean;
  /** The user's projects. Nothing beneath one is readable unless a launch lists a path inside it. */
  hidden: string[];
  backend?: BackendName;
}

interface Inspection {
  backend: BackendName;
  holds: boolean;
  detail: string;
  fix?: string;
}

const BACKENDS: Backend[] = process.platform === "darwin" ? [seatbelt] : [bubblewrap, landlock()];

/** The first back end that passes its canary on this machine. */
export async function openSandbox({ widening, disabled, hidden, backend }: SandboxOptions): Promise<Sandbox> {
  if (process.platform === "win32") throw new UsageError(unconfined.fix);
  const missing = widening.read.find((path) => !existsSync(path));
  if (missing !== undefined) throw new UsageError(`--allow-read names ${missing}, which does not exist.`);
  if (disabled) return createSandbox(unconfined, widening, hidden);
  const faults: string[] = [];
  for (const candidate of candidates(backend ?? process.env.XIYOU_SANDBOX)) {
    const { holds, detail, fix } = await inspect(candidate);
    if (holds) return createSandbox(candidate, widening, hidden);
    if (/^(ENOSPC|EDQUOT)/.test(detail))
      throw new UsageError("The temporary folder's disk is full. Free some space, or set TMPDIR to another folder.");
    faults.push(`  ${candidate.name}: ${detail}. ${fix}`);
  }
  const lastResort = "To run code that you trust without one, pass --no-sandbox.";
  throw new UsageError(["No sandbox holds on this machine.", ...faults, lastResort].join("\n"));
}

/** How each of this system's back ends fares, in order of preference. */
export function inspectSandboxes(): Promise<Inspection[]> {
  return Promise.all(BACKENDS.map(inspect));
}

async function inspect(backend: Backend): Promise<Inspection> {
  const fault = await canaryFault(backend);
  return fault === undefined
    ? { backend: backend.name, holds: true, detail: "refused the canary's reads, write and connection" }
    : { backend: backend.name, holds: false, detail: fault, fix: backend.fix };
}

function candidates(forced: string | undefined): Backend[] {
  if (!forced) return BACKENDS;
  const chosen = BACKENDS.filter(({ name }) => name === forced);
  if (chosen.length > 0) return chosen;
  const names = BACKENDS.map(({ name }) => name).join(", ");
  throw new UsageError(`XIYOU_SANDBOX cannot be "${forced}" here. Choose from: ${names}. For none, pass --no-sandbox.`);
}
