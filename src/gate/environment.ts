import { existsSync, type Stats, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { asset } from "../run/assets.ts";
import { sha256 } from "../run/files.ts";
import { stateFolder } from "../run/runs.ts";
import { isWithin, lineage } from "../run/workspace/paths.ts";
import { childrenOf } from "../run/workspace/walk.ts";
import { git } from "./git/repository.ts";
import { type Survey, writtenByGate } from "./survey.ts";

const choosesTools: RegExp =
  /^(PATH|HOME|TZ|LANG|LC_\w+|VIRTUAL_ENV|CONDA_PREFIX|(PYTHON|PYENV_|UV_|XIYOU_|GO|CARGO_|RUSTUP_|JAVA_)\w*)$/;
const litter: RegExp = /^(\.git|\.xiyou|__pycache__|\.\w*cache|\.vite(-temp)?|\.DS_Store)$/;
/** Of one folder. Installing or removing a package shows at the top, so a large one is not read to its depths. */
const mostEntries: number = 2000;

/** What can change a verdict, though git does not hold it: xiyou itself, variables, and ignored files. */
export async function environmentOf({ repository, options, disk }: Survey): Promise<string> {
  const { root } = repository;
  const variables = Object.entries(process.env).filter(
    ([name]) => choosesTools.test(name) || options.env?.includes(name),
  );
  const ignored = await git(repository, [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  const submodules = [...disk].filter(([, { kind }]) => kind === "submodule").map(([path]) => path);
  const written = writtenByGate(options);
  const isOfARun = (path: string): boolean =>
    lineage(path).some((folder) => folder !== "." && existsSync(join(root, folder, stateFolder)));
  const outsideGit = [...ignored.split("\0").filter(Boolean), ...submodules]
    .filter((path) => !path.split("/").some((name) => litter.test(name)) && !isOfARun(path))
    .map((path) => resolve(root, path))
    .filter((path) => !written.some((each) => isWithin(each, path)));
  const opened = (options.allowRead ?? []).map((path) => resolve(options.cwd, path));
  const own = [asset("package.json"), asset("dist"), asset("sandbox", "probes"), process.execPath];
  const environments = [".venv", "venv", "node_modules"].map((name) => existsSync(join(root, name)));
  return sha256(JSON.stringify([variables.sort(), environments, stampOf([...own, ...outsideGit, ...opened], written)]));
}

/** Changes when a file at or under these paths does. */
export function stampOf(paths: string[], except: string[] = []): string {
  return sha256([...new Set(paths.flatMap(packagesOrItself))].flatMap((path) => stampsUnder(path, except)).join("\n"));
}

/** Of a Python installation, which may be all of /usr, only the interpreter and the packages count. */
function packagesOrItself(path: string): string[] {
  const sites = ["lib", "local/lib"].flatMap((library) =>
    childrenOf(join(path, library))
      .filter(({ name }) => /^(python|pypy)\d/.test(name))
      .flatMap(({ name }) => ["site-packages", "dist-packages"].map((site) => join(path, library, name, site))),
  );
  return sites.length > 0 ? [...sites, join(path, "pyvenv.cfg"), join(path, "bin/python3")] : [path];
}

function stampsUnder(top: string, except: string[]): string[] {
  const stamps: string[] = [];
  let level = [top];
  for (let depth = 0; level.length > 0 && (depth <= 1 || stamps.length + level.length <= mostEntries); depth++) {
    level = level.flatMap((path) => {
      const stats = statOf(path);
      // A folder's own time changes with the litter in it.
      stamps.push(stats?.isDirectory() ? `${path} ${stats.ino}` : `${path} ${stats?.size} ${stats?.ctimeMs}`);
      const children = stats?.isDirectory() ? childrenOf(path).filter(({ name }) => !litter.test(name)) : [];
      return children.map(({ name }) => `${path}/${name}`).filter((child) => !except.includes(child));
    });
  }
  return [...stamps, ...level];
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
