import { existsSync } from "node:fs";
import * as z from "zod";
import { UsageError } from "../../run/errors.ts";
import { readIfPresent, sha256, writeAtomically } from "../../run/files.ts";
import { refuseNewer } from "../../run/formats.ts";

const entrySchema = z.object({
  name: z.string(),
  /** A URL without credentials, or a folder: "./..." in the project, else absolute. */
  source: z.string(),
  ref: z.string().optional(),
  /** Its folder within the source. */
  path: z.string().optional(),
  commit: z.string().nullable(),
  hash: z.string(),
  addedBy: z.string(),
  addedAt: z.string(),
  approvedBy: z.string().nullable(),
  approvedAt: z.string().nullable(),
  links: z.array(z.string()),
});

const lockSchema = z.object({
  version: z.literal(1, "this xiyou reads version 1"),
  skills: z.record(z.string(), entrySchema),
});

export type LockEntry = z.infer<typeof entrySchema>;

interface Lock {
  /** By the way to the skill's folder. */
  skills: Record<string, LockEntry>;
  /** What `sha256sum` prints for the file as xiyou wrote it. */
  digest: string;
}

/** Each skill is checked against the lock file, which is parsed again only if its text differs. */
let lastRead: { text: string; lock: Lock } | undefined;

export function readLock(file: string): Lock {
  if (!existsSync(file)) return { skills: {}, digest: "" };
  const text = readIfPresent(file)
    .replace(/^\uFEFF/, "")
    .replaceAll("\r\n", "\n");
  if (lastRead?.text === text) return lastRead.lock;
  try {
    const saved = JSON.parse(text);
    refuseNewer(`The lock file ${file}`, saved?.version);
    lastRead = { text, lock: { skills: lockSchema.parse(saved).skills, digest: sha256(text) } };
    return lastRead.lock;
  } catch (error) {
    if (error instanceof UsageError) throw error;
    const issue = error instanceof z.ZodError ? error.issues[0] : undefined;
    const cause = issue ? `${issue.path.join(".")}: ${issue.message}` : "it is not JSON";
    throw new UsageError(`The lock file ${file} cannot be read (${cause}). Mend it, or delete it and approve again.`);
  }
}

/** Sets entries, or drops those given as undefined. */
export async function updateLock(file: string, changes: Record<string, LockEntry | undefined>): Promise<void> {
  const entries = Object.entries({ ...readLock(file).skills, ...changes }).sort(([a], [b]) => (a < b ? -1 : 1));
  const skills = Object.fromEntries(entries.flatMap(([place, is]) => (is ? [[place, entrySchema.parse(is)]] : [])));
  await writeAtomically(file, `${JSON.stringify({ version: 1, skills }, null, 2)}\n`);
}
