import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { UsageError } from "../run/errors.ts";
import { layoutOf } from "./layout.ts";
import type { ProjectPath, Sources, Workspace } from "./types.ts";

type Iconv = typeof import("iconv-lite");

const bom: Buffer = Buffer.from([0xef, 0xbb, 0xbf]);

/** A file of the snapshot, as its language would read it. */
export function readSource(workspace: Pick<Workspace, "original">, file: ProjectPath): string {
  try {
    return decodeSource(file, readFileSync(join(workspace.original, file)));
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(`${file}: ${error.message}`) : error;
  }
}

/** Drops the BOM and keeps line ends. Refuses bytes that `encodeSource` could not give back. */
export function decodeSource(file: ProjectPath, bytes: Uint8Array): string {
  const body = Buffer.from(hasBom(bytes) ? bytes.subarray(bom.length) : bytes);
  const { declaredEncoding } = layoutOf(file);
  const encoding = declaredEncoding?.(body.toString("latin1", 0, 1024)) ?? "utf-8";
  const text = encoding === "utf-8" ? body.toString() : iconv(encoding).decode(body, encoding);
  if (encode(text, encoding).equals(body)) return text;
  const line = text.slice(0, Math.max(text.indexOf("\ufffd"), 0)).split("\n").length;
  const otherwise = declaredEncoding ? ", or correct its coding line" : "";
  throw new UsageError(`line ${line} is not valid ${encoding}. Save the file as UTF-8${otherwise}.`);
}

/** The bytes to save: in the encoding that the text declares, with a BOM if the original had one. */
export function encodeSource(file: ProjectPath, text: string, originalBytes: Uint8Array): Uint8Array {
  const encoding = layoutOf(file).declaredEncoding?.(text) ?? "utf-8";
  const body = encode(text, encoding);
  if (encoding !== "utf-8" && iconv(encoding).decode(body, encoding) !== text) {
    throw new UsageError(`The new text has a character that the file's encoding, ${encoding}, cannot hold.`);
  }
  return hasBom(originalBytes) ? Buffer.concat([bom, body]) : body;
}

function hasBom(bytes: Uint8Array): boolean {
  return bom.equals(bytes.subarray(0, bom.length));
}

function encode(text: string, encoding: string): Buffer {
  return encoding === "utf-8" ? Buffer.from(text) : Buffer.from(iconv(encoding).encode(text, encoding));
}

function iconv(encoding: string): Iconv {
  // The bundle defines `require`, and inlines the tables behind it unevaluated.
  const library: Iconv =
    typeof require === "function" ? require("iconv-lite") : createRequire(import.meta.url)("iconv-lite");
  if (library.encodingExists(encoding)) return library;
  throw new UsageError(`its coding line names "${encoding}", which xiyou does not know. Save the file as UTF-8.`);
}

export function readSources(workspace: Workspace, files: ProjectPath[]): Sources {
  return Object.fromEntries(files.map((file) => [file, readSource(workspace, file)]));
}

/** Empty for a file that only the candidate has. */
export function readSourceIfPresent(workspace: Workspace, file: ProjectPath): string {
  return existsSync(join(workspace.original, file)) ? readSource(workspace, file) : "";
}
