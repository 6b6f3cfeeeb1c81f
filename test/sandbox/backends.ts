import { inspectSandboxes } from "../../sandbox/index.ts";

/** Those that hold on this machine. */
export const backends = (await inspectSandboxes()).filter(({ holds }) => holds).map(({ backend }) => backend);
