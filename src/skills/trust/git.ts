import { execFile } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { UsageError } from "../../run/errors.ts";
import { withoutKeys } from "../../run/keys.ts";
import { userName } from "../../run/user-settings.ts";
import { protocols, type Source } from "./source.ts";

const timeLimitMinutes: number = 5;

/** Writes one commit's files, byte for byte, into a new folder, and gives the commit. No hook, filter or submodule runs. */
export async function checkOut({ location, label }: Source, ref: string, folder: string): Promise<string> {
  if (!/^\w[\w./@+-]*$/.test(ref)) throw new UsageError(`"${ref}" is not a branch, a tag or a commit.`);
  await mkdir(folder);
  try {
    await git(folder, ["init", "--quiet", "--template="]);
    await mkdir(join(folder, ".git/info"), { recursive: true });
    // This file outranks the repository's .gitattributes, which could name a filter.
    await writeFile(join(folder, ".git/info/attributes"), "* -filter -text -eol -ident -working-tree-encoding\n");
    await git(folder, ["fetch", "--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--", location, ref]);
    await git(folder, ["checkout", "--quiet", "--detach", "--no-recurse-submodules", "FETCH_HEAD"]);
    return await git(folder, ["rev-parse", "HEAD"]);
  } catch (error) {
    const { code, killed, stderr = "" } = error as { code?: string; killed?: boolean; stderr?: string };
    if (code === "ENOENT") throw new UsageError("Adding from a repository needs git. Install it, and put it on PATH.");
    // Git repeats the URL in its errors, with its user name and query.
    const said = stderr.replace(/(?<=:\/\/)[^\s/]*@|\?[^\s']+/g, "").trim();
    const hint = /^[0-9a-f]{7,39}$/.test(ref) ? "\nGive a commit by its full hash." : "";
    const cause = killed ? `it took over ${timeLimitMinutes} minutes` : said;
    throw new UsageError(`Could not fetch ${ref} of ${label}: ${cause}${hint}`);
  }
}

/** Who is at the keyboard, as commits would name them. */
export async function currentPerson(folder: string): Promise<string> {
  const email = process.env.GIT_AUTHOR_EMAIL || (await git(folder, ["config", "user.email"]).catch(() => ""));
  return email || userName();
}

async function git(cwd: string, args: string[]): Promise<string> {
  // Inside a git hook, these point at the user's own repository.
  const local = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|SHALLOW_FILE)$/;
  const inherited = Object.fromEntries(Object.entries(withoutKeys()).filter(([name]) => !local.test(name)));
  const env = { ...inherited, GIT_ALLOW_PROTOCOL: protocols.join(":") };
  const settings = ["core.hooksPath=/dev/null", "core.fsmonitor=", "maintenance.auto=false"];
  const command = [...settings.flatMap((setting) => ["-c", setting]), ...args];
  return (await promisify(execFile)("git", command, { cwd, env, timeout: timeLimitMinutes * 60_000 })).stdout.trim();
}
