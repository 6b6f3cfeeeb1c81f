import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import type { Role } from "../agents/permissions.ts";
import { loadRole, splitRoleFile } from "../agents/roles.ts";
import { UsageError } from "../run/errors.ts";
import { checked } from "../run/schemas.ts";

/** A role of one's own: a prompt, and a matrix that denies what it does not list. */
export interface RoleDefinition {
  /** Lower-case letters, digits and hyphens. */
  name: string;
  prompt: string;
  /** Each is `{original}`, `{toolchain}`, `{work}` or `{scratch}`, then a glob. */
  read?: string[];
  /** What may be written may be read. */
  write?: string[];
  exec?: "command"[];
  calls?: ("read_file" | "list_files" | "search_files" | "write_file" | "run_command")[];
}

const pattern = z
  .string()
  .regex(
    /^\{(original|toolchain|work|scratch)\}\/.+$/,
    "expected {original}, {toolchain}, {work} or {scratch}, then /GLOB",
  )
  .refine((text) => !text.split("/").includes(".."), "a pattern cannot lead out of its place");

const definition = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z][a-z0-9-]{0,39}$/, "expected lower-case letters, digits and hyphens")
    .refine((name) => !["tangseng", "wukong", "bajie", "shaseng"].includes(name), "one of xiyou's roles has this name"),
  prompt: z.string().trim().min(1),
  read: z.array(pattern).default([]),
  write: z.array(pattern.refine(isHandedOn, "Tang Seng, who spawns the role, may not write there")).default([]),
  exec: z.array(z.literal("command")).default([]),
  calls: z.array(z.enum(["read_file", "list_files", "search_files", "write_file", "run_command"])).default([]),
});

/** Checks a role. */
export function defineRole(role: RoleDefinition): Required<RoleDefinition> {
  return checked(definition, role, "The role");
}

/** Reads a role from Markdown: the front matter is its matrix, the body its prompt, and the file's name its own. */
export async function readRole(file: string | URL): Promise<Required<RoleDefinition>> {
  const path = file instanceof URL ? fileURLToPath(file) : file;
  const { matrix, prompt } = await readFile(path, "utf8")
    .then(splitRoleFile)
    .catch((cause: Error) => {
      throw new UsageError(`${path} is not a role: ${cause.message}`, { cause });
    });
  return checked(definition, { name: basename(path, ".md"), ...Object(matrix), prompt }, path);
}

export function asRole(given: RoleDefinition): Role {
  const { name, prompt, ...own } = defineRole(given);
  // A command needs a home and a temporary folder.
  if (own.exec.length > 0) own.write.push(`{scratch}/${name}/**`);
  return { name, prompt, own, delegates: { read: [], write: [], exec: [], calls: [] } };
}

/** Tells early of a place that is closed altogether. Each access is still judged by the parent's matrix too. */
function isHandedOn(wish: string): boolean {
  const { own, delegates } = loadRole("tangseng");
  return [...own.write, ...delegates.write].some((held) => held.split("/")[0] === wish.split("/")[0]);
}
