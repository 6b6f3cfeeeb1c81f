import { statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { about } from "../run/about.ts";
import { asset } from "../run/assets.ts";
import { sha256 } from "../run/files.ts";
import { isWithin } from "../run/workspace/paths.ts";
import { childrenOf } from "../run/workspace/walk.ts";
import { git } from "./git/repository.ts";
import type { Survey } from "./survey.ts";

const choosesTools: RegExp =
  /^(PATH|HOME|TZ|LANG|LC_\w+|VIRTUAL_ENV|CONDA_PREFIX|(PYTHON|PYENV_|UV_|NODE_|XIYOU_|GO|CARGO_|RUSTUP_|JAVA_)\w*)$/;
const litter: RegExp = /^(\.git|\.xiyou|__pycache__|\.\w*_?cache|\.vite(-temp)?|\.DS_Store)$/;

/** What can change a verdict, though git does not hold it: xiyou itself, variables, and ignored files. */
export async function environmentOf({ repository, options, disk }: Survey): Promise<string> {
  const { root } = repository;
  const variables = Object.entries(process.env).filter(
    ([name]) => choosesTools.test(name) || options.env?.includes(name),
  );
  const listing = await git(repository, [
    "ls-files",
    "-z",
    "--others",
    "--ignored",
    "--exclude-standard",
    "--directory",
  ]);
  const submodules = [...disk].filter(([, { kind }]) => kind === "submodule").map(([path]) => path);
  const written = [options.workDir ?? [], options.outputs ?? []].flat().map((path) => resolve(options.cwd, path));
  const outsideGit = [...listing.split("\0").filter(Boolean), ...submodules]
    .filter((path) => !path.split("/").some((name) => litter.test(name)))
    .map((path) => resolve(root, path))
    .filter((path) => !written.some((each) => isWithin(each, path)));
  const opened = (options.allowRead ?? []).map((path) => resolve(options.cwd, path));
  const own = [asset("dist"), asset("sandbox", "probes"), asset("prompts")];
  const stamps = [...own, ...outsideGit, ...opened].flatMap((path) => stampsUnder(path));
  return sha256(JSON.stringify([about().version, process.version, process.execPath, variables.sort(), stamps]));
}

export function stampOfInstalled(paths: string[]): string {
  return sha256(paths.flatMap((path) => stampsUnder(path)).join("\n"));
}

/** Installing, upgrading or removing a package shows at its top, so an installation is not read to its depths. */
function stampsUnder(path: string, depth: number = Number.POSITIVE_INFINITY): string[] {
  const stats = attempt(() => statSync(path));
  if (!stats) return [`${path} is missing`];
  if (!stats.isDirectory()) return [`${path} ${stats.size} ${stats.mtimeMs}`];
  if (depth === 0) return [path];
  const children = childrenOf(path).filter(({ name }) => !litter.test(name));
  const has = (wanted: string): boolean => children.some(({ name }) => name === wanted);
  const name = basename(path);
  const isStandardLibrary = /^python\d/.test(name) && has("os.py");
  const isPrefix = has("bin") && has("lib") && (has("include") || has("pyvenv.cfg"));
  const left = /^(node_modules|(site|dist)-packages)$/.test(name) ? Math.min(depth, 2) : depth;
  return children.flatMap((child) => {
    const isAside = isStandardLibrary ? !child.name.endsWith("-packages") : isPrefix && child.name !== "lib";
    const isSystem =
      name === "lib" && children.some((each) => /^python\d/.test(each.name)) && !/^python\d/.test(child.name);
    if (isAside || isSystem) return [];
    // A link may lead in a circle.
    const below = child.isSymbolicLink() ? Math.min(left - 1, 1) : child.name.startsWith("@") ? left : left - 1;
    return stampsUnder(join(path, child.name), below);
  });
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
