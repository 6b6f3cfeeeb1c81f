import { statSync } from "node:fs";
import { posix, resolve } from "node:path";
import picomatch from "picomatch";
import { isSecretFile } from "../../../../sandbox/secrets.ts";
import type { Bounds } from "../../../goal/types.ts";
import type { ProjectPath } from "../../../languages/types.ts";
import { UsageError } from "../../../run/errors.ts";
import { pathWithin, realPath } from "../../../run/files.ts";
import { listFiles } from "../../../run/workspace/index.ts";

type Reach = Pick<Bounds, "editable" | "locked">;

/** Whether an attempt may write this path. Whether it may add or remove a file there is a question apart. */
export function isEditable(bounds: Reach, file: ProjectPath): boolean {
  return editableBy(bounds)(file);
}

/** The editable files that a copy of the project holds. */
export async function editableFiles(bounds: Reach, folder: string): Promise<ProjectPath[]> {
  return (await listFiles(folder)).filter(editableBy(bounds));
}

export function editableBy({ editable, locked }: Reach): (file: ProjectPath) => boolean {
  const wanted = editable.filter((glob) => !glob.startsWith("!"));
  const ignore = editable.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1));
  const [matches, closed] = [picomatch(wanted, { dot: true, ignore }), new Set(locked)];
  return (given) => {
    const file = posix.normalize(given);
    const isOffLimits = /^(\/|\.\.(\/|$))|(^|\/)(\.git|\.xiyou|node_modules)(\/|$)/.test(file) || isSecretFile(file);
    return !isOffLimits && !closed.has(file) && matches(file);
  };
}

/** Globs as the user typed them, spelled from the project's root. A folder means all under it, and `!` leaves out. */
export async function globsFromRoot(
  globs: string[],
  { root, cwd, mayAdd }: { root: string; cwd: string; mayAdd: boolean },
): Promise<string[]> {
  const files = mayAdd ? [] : await listFiles(root);
  return globs.map((given) => {
    if (given.startsWith("!")) return `!${fromRoot(given.slice(1), root, cwd)}`;
    const glob = fromRoot(given, root, cwd);
    if (mayAdd || files.some(editableBy({ editable: [glob], locked: [] }))) return glob;
    throw new UsageError(
      `editable: "${given}" matches no file of the project. Check that it leads from ${cwd}, and that git does not ignore it.`,
    );
  });
}

function fromRoot(given: string, root: string, cwd: string): string {
  // A name such as `app/[id]/page.tsx` is a path before it is a pattern.
  const stats = statSync(resolve(cwd, given), { throwIfNoEntry: false });
  const { base, glob } = stats ? { base: given, glob: "" } : picomatch.scan(given, { unescape: true });
  const way = pathWithin(root, realPath(resolve(cwd, base)));
  if (way === undefined || glob.split(/[/{},]/).includes(".."))
    throw new UsageError(`editable: "${given}" leads outside the project, which is ${root}.`);
  const isFolder = stats ? stats.isDirectory() : given.endsWith("/");
  return posix.join(way.replace(/[*?[\]{}()!]/g, "\\$&"), glob, isFolder ? "**" : "");
}
