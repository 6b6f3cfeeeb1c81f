import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pg from "pg";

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

/** An empty project and, given a server, a new database on it. Both are removed afterwards. */
export async function inScratch<T>(server: string | undefined, work: (scratch: Scratch) => Promise<T>): Promise<T> {
  const root = mkdtempSync(join(tmpdir(), "bench-"));
  writeFileSync(join(root, "pyproject.toml"), "");
  const name = `xiyou_bench_${process.pid}`;
  try {
    if (!server) return await work({ root, url: "" });
    await administer(server, `CREATE DATABASE ${name}`);
    const url = Object.assign(new URL(server), { pathname: name }).href;
    return await work({ root, url }).finally(() => administer(server, `DROP DATABASE ${name} WITH (FORCE)`));
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

async function administer(server: string, statement: string): Promise<void> {
  const client = new pg.Client(server);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}
