import { applyPatch, parsePatch, reversePatch } from "diff";
import { compare, fileOf } from "../../reports/patch.ts";
import { decodeSource } from "../languages/source.ts";
import type { Sources } from "../languages/types.ts";
import { sidesFile } from "../run/runs.ts";
import type { FileDiff } from "./api.ts";
import { jsonIn, readIn } from "./files.ts";

type Sides = Omit<FileDiff, "hunks">;

/** Both sides of each changed file, from the work folder alone: the sources may have moved on. */
export async function diffOf(folder: string): Promise<FileDiff[]> {
  const patch = await readIn(folder, "changes.patch");
  const files = await (patch ? patched(folder, patch) : examined(folder));
  return files
    .filter(({ before, after }) => before !== after)
    .map((file) => ({
      ...file,
      hunks: compare(file.path, file.before ?? "", file.after ?? "").hunks.map(({ oldStart, newStart, lines }) => ({
        oldStart,
        newStart,
        lines: lines.filter((line) => !line.startsWith("\\")),
      })),
    }));
}

/** The patch, run backwards over code/, gives the original. Latin-1 lets any encoding through. */
function patched(folder: string, patch: Buffer): Promise<Sides[]> {
  const parts = patch.length > 0 ? parsePatch(patch.toString("latin1")) : [];
  return Promise.all(
    parts.map(async (part) => {
      const path = fileOf(part);
      const text = (bytes: Buffer): string => decodeSource(path, bytes);
      const after = await readIn(folder, `code/${path}`);
      const options = { autoConvertLineEndings: false };
      const before = !part.isCreate && applyPatch(after?.toString("latin1") ?? "", reversePatch(part), options);
      return {
        path,
        before: before === false ? null : text(Buffer.from(before, "latin1")),
        after: after ? text(after) : null,
      };
    }),
  );
}

async function examined(folder: string): Promise<Sides[]> {
  const { original = {}, result = {} } = (await jsonIn<Record<string, Sources>>(folder, sidesFile)) ?? {};
  return Object.entries(result).map(([path, after]) => ({ path, before: original[path] ?? null, after }));
}
