import { isUtf8 } from "node:buffer";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { UsageError } from "../../run/errors.ts";
import { sha256 } from "../../run/files.ts";
import { isWithin, realPathIfPresent } from "../../run/workspace/paths.ts";

/** A skill's files, read once: what is hashed, scanned and copied is then the same. */
export type Contents = { path: string; bytes: Buffer; isExecutable: boolean }[];

const maxEntries: number = 5000;
const maxMegabytes: number = 100;
/** Not `__pycache__`: Python would run what is in it. */
const litter: RegExp = /(^|\/)(\.git|\.DS_Store)(\/|$)/i;

/** A link within the folder counts as what it leads to. Any other link is refused. */
export function readContents(folder: string): Contents {
  const top = realPathIfPresent(folder) ?? folder;
  const contents: Contents = [];
  let [entries, size] = [0, 0];
  const refuse = (reason: string): never => {
    throw new UsageError(`The skill in ${folder} cannot be pinned: ${reason}.`);
  };
  const visit = (path: string, above: string[]): void => {
    const real = realPathIfPresent(join(top, path));
    if (!real || !isWithin(top, real) || litter.test(relative(top, real)) || above.includes(real)) {
      refuse(`${path} is a link that leaves the folder, loops or leads nowhere`);
      return;
    }
    const stats = statSync(real);
    entries += 1;
    size += stats.size;
    if (entries > maxEntries || size > maxMegabytes * 2 ** 20) {
      refuse(`it holds more than ${maxEntries} files or ${maxMegabytes} MB`);
    }
    if (stats.isFile()) contents.push({ path, bytes: readFileSync(real), isExecutable: (stats.mode & 0o100) !== 0 });
    else if (!stats.isDirectory()) refuse(`${path} is neither a file nor a folder`);
    else for (const name of readdirSync(real)) if (!litter.test(name)) visit(join(path, name), [...above, real]);
  };
  try {
    visit("", []);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    refuse((error as Error).message);
  }
  return contents;
}

/** Covers names, bytes and the one mode bit that git keeps. A CRLF checkout has the same hash. */
export function hashOf(contents: Contents): string {
  const lines = withPlainLineEnds(contents).map(({ path, bytes, isExecutable }) =>
    JSON.stringify([path.normalize(), isExecutable, sha256(bytes)]),
  );
  return `sha256:${sha256(lines.sort().join("\n"))}`;
}

/** Undefined for a folder that is missing or cannot be pinned. */
export function hashAt(folder: string): string | undefined {
  try {
    return hashOf(readContents(folder));
  } catch {
    return undefined;
  }
}

/** Use what was hashed: in a shell script, a backslash before CRLF does not join two lines as it does before LF. */
export function withPlainLineEnds(contents: Contents): Contents {
  return contents.map((file) =>
    file.bytes.includes("\r\n") && !file.bytes.includes(0) && isUtf8(file.bytes)
      ? { ...file, bytes: Buffer.from(file.bytes.toString().replaceAll("\r\n", "\n")) }
      : file,
  );
}

export function writeContents(contents: Contents, folder: string): void {
  for (const { path, bytes, isExecutable } of contents) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes, { mode: isExecutable ? 0o755 : 0o644 });
  }
}
