import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Sandbox } from "../../../../sandbox/types.ts";
import { asset } from "../../../run/assets.ts";
import { cachePath } from "../../../run/cache-path.ts";
import { sha256 } from "../../../run/files.ts";
import type { PythonToolchain } from "../../types.ts";
import { runScript } from "./run-script.ts";

const packages: string[] = ["xiyou_probe", "xiyou_runner", "xiyou_support"];
const keptUnusedMs: number = 7 * 24 * 60 * 60 * 1000;

/** The folder from which this interpreter imports xiyou's own packages. */
export function probesFolder({ compiledProbes }: PythonToolchain): string {
  return compiledProbes ?? asset("sandbox", "probes", "python");
}

/**
 * A copy of xiyou's own packages with their bytecode, in the user's cache. No sandboxed process writes there,
 * and since a project can bring its own interpreter, what one of them compiled serves no other.
 */
export async function compileProbes(python: PythonToolchain, sandbox: Sandbox): Promise<string | undefined> {
  const sources = ownSources();
  const stdin = JSON.stringify(sources);
  const { executable, version, readPaths } = python;
  const folder = cachePath("probes", sha256(`${executable}\0${version}\0${stdin}`).slice(0, 32));
  try {
    if (!existsSync(folder)) {
      mkdirSync(dirname(folder), { recursive: true, mode: 0o700 });
      removeUnused(dirname(folder));
      const { stdout } = await runScript("bytecode", { sandbox, executable, readPaths, flags: ["-I", "-S"], stdin });
      save(folder, sources, JSON.parse(stdout));
    }
    utimesSync(folder, new Date(), new Date());
    if (Object.keys(sources).every((file) => existsSync(join(folder, file)))) return folder;
    rmSync(folder, { recursive: true });
  } catch {
    // A read-only home, or another run that saved it first, costs only time.
  }
  return undefined;
}

function ownSources(): Record<string, string> {
  const root = asset("sandbox", "probes", "python");
  const files = packages.flatMap((name) => readdirSync(join(root, name)).map((file) => `${name}/${file}`));
  return Object.fromEntries(
    files.filter((file) => file.endsWith(".py")).map((file) => [file, readFileSync(join(root, file), "utf8")]),
  );
}

function save(
  folder: string,
  sources: Record<string, string>,
  { tag, files }: { tag: string; files: Record<string, string> },
): void {
  const draft = mkdtempSync(`${folder}-`);
  for (const [file, text] of Object.entries(sources)) {
    const caches = join(draft, dirname(file), "__pycache__");
    mkdirSync(caches, { recursive: true });
    writeFileSync(join(draft, file), text);
    writeFileSync(join(caches, `${basename(file, ".py")}.${basename(tag)}.pyc`), files[file] ?? "", "hex");
  }
  renameSync(draft, folder);
}

function removeUnused(parent: string): void {
  for (const path of readdirSync(parent).map((name) => join(parent, name))) {
    if (statSync(path).mtimeMs < Date.now() - keptUnusedMs) rmSync(path, { recursive: true, force: true });
  }
}
