import { chmodSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { childrenOf } from "./walk.ts";

/** Removes a folder that users' code has run in, where a test may have taken a subfolder's permissions away. */
export async function removeFolder(folder: string): Promise<void> {
  try {
    await rm(folder, { recursive: true, force: true });
  } catch {
    unlock(folder);
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}

function unlock(folder: string): void {
  chmodSync(folder, 0o700);
  for (const child of childrenOf(folder)) if (child.isDirectory()) unlock(join(folder, child.name));
}
