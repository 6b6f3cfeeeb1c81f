import { lstatSync, realpathSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";

const types: Record<string, string> = { ".png": "image/png", ".svg": "image/svg+xml", ".zip": "application/zip" };

/** The plain file that these names lead to, with no step up and no link on the way. */
export function fileIn(folder: string, names: string[]): string | undefined {
  if (names.some((name) => /^\.{0,2}$|[/\\\0]/.test(name))) return undefined;
  const path = join(folder, ...names);
  try {
    return realpathSync(path) === path && lstatSync(path).isFile() ? path : undefined;
  } catch {
    return undefined;
  }
}

export async function readIn(folder: string, path: string): Promise<Buffer | undefined> {
  const file = fileIn(folder, path.split("/"));
  // A run may be replacing it.
  return file === undefined ? undefined : readFile(file).catch(() => undefined);
}

export async function jsonIn<T>(folder: string, path: string): Promise<T | undefined> {
  try {
    return JSON.parse(String(await readIn(folder, path))) as T;
  } catch {
    return undefined;
  }
}

/** Sends what a run wrote, so that a browser saves it or draws it as an image, and never runs it. */
export function download(c: Context, path: string, bytes: Uint8Array | undefined): Response {
  if (!bytes) throw new HTTPException(404, { message: `There is no file called ${path}.` });
  const name = encodeURIComponent(basename(path)).replace(/['()*]/g, "_");
  c.header("Content-Type", types[extname(path)] ?? "application/octet-stream");
  c.header("Content-Disposition", `attachment; filename*=UTF-8''${name}`);
  c.header("Content-Security-Policy", "sandbox; default-src 'none'; style-src 'unsafe-inline'");
  return c.body(bytes as Uint8Array<ArrayBuffer>);
}
