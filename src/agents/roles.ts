import { readFileSync } from "node:fs";
import { parse } from "yaml";
import * as z from "zod";
import { asset } from "../run/assets.ts";
import type { RoleName } from "../run/events.ts";
import { placeNames, type Role } from "./permissions.ts";

const patterns = z.array(z.string().regex(new RegExp(`^\\{(${placeNames.join("|")})\\}(/.+)?$`))).default([]);
const rights = z.strictObject({
  read: patterns,
  write: patterns,
  exec: z.array(z.enum(["probe", "tests", "formatter", "toolchain", "command"])).default([]),
  calls: z.array(z.string()).default([]),
});
const frontMatter = rights.extend({ delegates: rights.prefault({}) });

const loaded: Map<RoleName, Role> = new Map();

/** A role as prompts/ defines it: the front matter is its matrix, and the body its prompt. */
export function loadRole(name: RoleName): Role {
  const role = loaded.get(name) ?? parseRole(name, readFileSync(asset("prompts", `${name}.md`), "utf8"));
  loaded.set(name, role);
  return role;
}

export function parseRole(name: RoleName, text: string): Role {
  const { matrix, prompt } = splitRoleFile(text);
  const { delegates, ...own } = frontMatter.parse(matrix);
  return { name, own, delegates, prompt };
}

export function splitRoleFile(text: string): { matrix: unknown; prompt: string } {
  const [, matrix, prompt] = /^\uFEFF?---[ \t]*\r?\n(.*?)^---[ \t]*$(.*)/msy.exec(text) ?? [];
  if (matrix === undefined || prompt === undefined) throw new Error("It has no front matter between two lines of ---.");
  return { matrix: parse(matrix, { logLevel: "error" }), prompt: prompt.replaceAll("\r\n", "\n").trim() };
}
