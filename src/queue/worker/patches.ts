import { existsSync, readFileSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { applyPatch, parsePatch, reversePatch, type StructuredPatch } from "diff";
import { fileOf } from "../../../reports/patch.ts";
import type { GoalRecord } from "../../goal/types.ts";
import type { ProjectPath } from "../../languages/types.ts";
import { UsageError } from "../../run/errors.ts";
import { pathWithin, realPath, sha256, writeAtomically } from "../../run/files.ts";
import { refuseNewer } from "../../run/formats.ts";
import { someOf } from "../../run/words.ts";
import type { Queue, Task } from "../types.ts";

/** What a delivered task did to one file. */
export interface Delivery {
  id: string;
  file: ProjectPath;
  patch: StructuredPatch;
  /** Null where the file does not exist. */
  originalHash?: string | null;
  resultHash?: string | null;
}

/** A file's bytes as Latin-1, as in the patches. Null where it does not exist. */
type Text = string | null;
type Edits = Map<ProjectPath, Text>;

export class Conflict extends UsageError {}

export async function deliveriesOf(queue: Queue, tasks: Task[]): Promise<Delivery[]> {
  const each = tasks.map(async ({ task_id: id }) => {
    const bytes = await queue.file(id, "changes.patch");
    if (!bytes?.length) return [];
    const record = await queue.file(id, "result.json");
    const { formatVersion, files = [] }: Partial<GoalRecord> = record ? JSON.parse(Buffer.from(record).toString()) : {};
    refuseNewer(`The result.json of task ${id}`, formatVersion);
    return parsePatch(Buffer.from(bytes).toString("latin1")).map((patch): Delivery => {
      const file = fileOf(patch);
      const { originalHash, resultHash } = files.find(({ path }) => path === file) ?? {};
      return { id, file, patch, originalHash, resultHash };
    });
  });
  return (await Promise.all(each)).flat();
}

/** The edits that bring a project to hold all of these deliveries. It may hold some already. */
export function editsToApply(root: string, deliveries: Delivery[]): Edits {
  return editsBy(root, deliveries, (current, own) => {
    // A later patch can hide that an earlier one is there, so those that are there come off first.
    let text = own.reduceRight((text, each) => (holds(text, each) ? (undo(text, each) ?? null) : text), current);
    for (const [index, each] of own.entries()) {
      if (isAmbiguous(text, each)) throw ambiguity(each);
      const next = holds(text, each) ? text : patched(text, each.patch);
      if (next === undefined) throw conflict(each, own.slice(0, index));
      text = next;
    }
    return text;
  });
}

export function editsToRevert(root: string, deliveries: Delivery[]): Edits {
  return editsBy(root, deliveries, (current, own) =>
    own.reduceRight((text, each) => {
      if (isAmbiguous(text, each)) throw ambiguity(each);
      if (holds(text, each)) return undo(text, each) ?? null;
      if (patched(text, each.patch) !== undefined) return text;
      throw new Conflict(
        `The patch of ${each.id} cannot be taken out of ${each.file}: those lines have changed since.`,
      );
    }, current),
  );
}

export async function writeEdits(root: string, edits: Edits): Promise<void> {
  for (const [file, text] of edits) {
    const path = placeOf(root, file);
    if (text === null) await rm(path);
    else await writeAtomically(path, Buffer.from(text, "latin1"), statSync(path, { throwIfNoEntry: false })?.mode);
  }
}

function editsBy(root: string, deliveries: Delivery[], edit: (current: Text, own: Delivery[]) => Text): Edits {
  const edits: Edits = new Map();
  for (const file of new Set(deliveries.map((each) => each.file))) {
    const path = placeOf(root, file);
    const current = existsSync(path) ? readFileSync(path, "latin1") : null;
    const own = deliveries.filter((each) => each.file === file);
    const text = edit(current, own);
    if (text !== current) edits.set(file, text);
  }
  return edits;
}

function placeOf(root: string, file: ProjectPath): string {
  const path = realPath(join(root, file));
  const way = pathWithin(realPath(root), path);
  if (!way || /(^|\/)\.(git|xiyou)(\/|$)/i.test(way)) throw new Conflict(`${file} is not among the project's sources.`);
  return path;
}

function holds(text: Text, delivery: Delivery): boolean {
  const hash = hashOf(text);
  if (hash === delivery.originalHash || undo(text, delivery) === undefined || isAmbiguous(text, delivery)) return false;
  if (hash === delivery.resultHash || patched(text, delivery.patch) === undefined) return true;
  // It fits both ways, as lines added at a file's end do. The longer side is then the one that is there.
  return delivery.patch.hunks.some(({ oldLines, newLines }) => newLines > oldLines);
}

/** Once a file has changed, a hunk is placed by its lines alone, and could land in a copy of the code that it was for. */
function isAmbiguous(text: Text, { patch, originalHash, resultHash }: Delivery): boolean {
  if (text === null || [originalHash, resultHash].includes(hashOf(text))) return false;
  const whole = `\n${text}\n`;
  return patch.hunks.some(({ lines }) => {
    const places = ["-", "+"].flatMap((sign) => {
      const side = lines.flatMap((line) => (line[0] === sign || line[0] === " " ? `\n${line.slice(1)}` : [])).join("");
      const starts = side ? [whole.indexOf(`${side}\n`), whole.lastIndexOf(`${side}\n`)] : [];
      return starts.flatMap((start) => (start < 0 ? [] : { start, end: start + side.length }));
    });
    return places.some(({ start }) => places.some(({ end }) => end <= start));
  });
}

export function hashOf(text: Text): string | null {
  return text === null ? null : sha256(Buffer.from(text, "latin1"));
}

function undo(text: Text, { patch }: Delivery): Text | undefined {
  return patched(text, reversePatch(patch));
}

/** Undefined if the patch does not fit. */
function patched(text: Text, patch: StructuredPatch): Text | undefined {
  if ((text === null) !== Boolean(patch.isCreate)) return undefined;
  const result = applyPatch(text ?? "", patch, { autoConvertLineEndings: false });
  if (result === false) return undefined;
  if (!patch.isDelete) return result;
  return result === "" ? null : undefined;
}

function ambiguity({ id, file }: Delivery): Conflict {
  return new Conflict(`${file} has changed since the run of ${id}, and its patch now fits in more than one place.`);
}

function conflict({ id, file }: Delivery, earlier: Delivery[]): Conflict {
  const others = earlier.length > 0 ? `${someOf(earlier.map((each) => each.id))} or a later edit` : "a later edit";
  return new Conflict(`The patch of ${id} does not apply to ${file}: ${others} changed the same lines.`);
}
