import { constants, cpSync, existsSync, lstatSync, readFileSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { parse } from "smol-toml";

/**
 * Cargo trusts file times, so in a shared target folder the original's build could pass for the candidate's.
 * Each run has its own, which starts with the downloaded crates that an earlier run compiled, and nothing else.
 */
export function reuseCompiledCrates(scratch: string, { root, original }: { root: string; original: string }): void {
  const [kept, target] = [keptFolder(scratch), join(root, "target")];
  if (!existsSync(kept) || existsSync(target)) return;
  const downloaded = downloadedCrates(original);
  const filter = (path: string): boolean => {
    const crate = /^(.+)-[0-9a-f]{16}(\.|$)/.exec(basename(path))?.[1]?.replaceAll("-", "_");
    const stats = lstatSync(path);
    if (!stats.isFile() && !stats.isDirectory()) return false;
    // Within a crate's own folder, which has been judged already.
    if (/-[0-9a-f]{16}\//.test(path.slice(kept.length))) return true;
    if (crate === undefined) return stats.isDirectory();
    return downloaded.has(/\.(rlib|rmeta|so|dylib)$/.test(path) ? crate.replace(/^lib/, "") : crate);
  };
  cpSync(kept, target, { recursive: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE, filter });
}

/** Moves a finished run's target folder to where no sandboxed process can write. */
export function keepCompiledCrates(scratch: string, root: string): void {
  const [kept, target] = [keptFolder(scratch), join(root, "target")];
  if (!existsSync(kept) && existsSync(join(target, ".rustc_info.json")) && lstatSync(target).isDirectory()) {
    renameSync(target, kept);
  }
}

function keptFolder(scratch: string): string {
  return join(scratch, "compiled-crates");
}

function downloadedCrates(project: string): Set<string> {
  const lock = join(project, "Cargo.lock");
  const crates = (existsSync(lock) && parse(readFileSync(lock, "utf8")).package) || [];
  const named = (isDownloaded: boolean): string[] =>
    (crates as { name: string; source?: string }[])
      .filter(({ source }) => (source !== undefined) === isDownloaded)
      .map(({ name }) => name.replaceAll("-", "_"));
  const own = named(false);
  return new Set(named(true).filter((name) => !own.includes(name)));
}
