import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { startPostgres } from "../../test/queue/postgres-server.ts";

export type Server = Awaited<ReturnType<typeof startPostgres>>;

export interface Scratch {
  root: string;
  /** Empty for SQLite. */
  url: string;
}

/** Small, with something to rewrite. */
export const smallModule: string = `def total(prices: list[int]) -> int:
    kept = []
    for price in prices:
        if price > 0:
            kept.append(price)
    return sum(kept)


def label(count: int, name: str) -> str:
    if count >= 0:
        if name:
            if count == 1:
                return name
            else:
                return name + "s"
        else:
            return "things"
    else:
        return "none"
`;

/** An empty project and, given a server, a new database on it. */
export async function inScratch<T>(server: Server | undefined, work: (scratch: Scratch) => Promise<T>): Promise<T> {
  const root = mkdtempSync(join(tmpdir(), "bench-"));
  writeFileSync(join(root, "pyproject.toml"), "");
  try {
    return await work({ root, url: (await server?.database()) ?? "" });
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
}
