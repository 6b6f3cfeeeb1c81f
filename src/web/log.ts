import { createReadStream } from "node:fs";
import { buffer } from "node:stream/consumers";
import type { RunEvent } from "../run/events.ts";
import { sha256 } from "../run/files.ts";
import { fileIn } from "./files.ts";

interface LogLine {
  /** Names the log and the end of this line in it. */
  cursor: string;
  event: RunEvent & { time: string };
}

/** The whole lines of events.jsonl after a cursor. A log that has since been replaced is read from its start. */
export async function readLog(folder: string, cursor: string = ""): Promise<LogLine[]> {
  const path = fileIn(folder, ["events.jsonl"]);
  if (!path) return [];
  const read = (start: number, end?: number): Promise<Buffer> =>
    buffer(createReadStream(path, { start, end })).catch(() => Buffer.alloc(0));
  // A log opens with the time of its first event.
  const name = sha256(await read(0, 35)).slice(0, 8);
  let offset = Number(new RegExp(`^${name}-(\\d{1,12})$`).exec(cursor)?.[1] ?? 0);
  const lines = String(await read(offset))
    .split("\n")
    .slice(0, -1);
  return lines.flatMap((line) => {
    offset += Buffer.byteLength(line) + 1;
    try {
      return { cursor: `${name}-${offset}`, event: JSON.parse(line) };
    } catch {
      // A process that was killed may have left half a line.
      return [];
    }
  });
}
