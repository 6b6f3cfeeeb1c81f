import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync } from "node:fs";
import { UsageError } from "./errors.ts";

/** The text of a file that a person wrote, with no byte order mark and with `\n` line ends. An error calls it `name`. */
export function userText(bytes: Uint8Array, name: string): string {
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new UsageError(`${name} is not UTF-8 text: it may be UTF-16, GBK or binary. Save it as UTF-8.`);
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}

/** Empty if there is no such file. */
export function readUserText(path: string, name: string = path): string {
  return existsSync(path) ? userText(readFileSync(path), name) : "";
}
