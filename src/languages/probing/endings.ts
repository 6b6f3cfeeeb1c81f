import type { Played } from "./specimen.ts";

/** A scenario that was not played, and so is no evidence. */
export const SKIPPED: Played = { steps: [], ended: "invalid" };

export const OUT_OF_MEMORY: string = "runs out of memory";

/** Starts a failure to load that the original has no part in. */
export const NEW_VERSION: string = "The new version";
