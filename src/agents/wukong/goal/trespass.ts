import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Bounds } from "../../../goal/types.ts";
import type { ProjectPath } from "../../../languages/types.ts";
import { isEditable } from "./bounds.ts";

export const mostFileBytes: number = 1024 * 1024;

/** Python and pytest load these unasked, so a new one would have a say in every measurement. */
const hook: RegExp = /(^|\/)(conftest\.py|(site|user)customize\.py|\.?pytest\.(ini|toml))$/;

/** What is wrong with writing or removing a file, as words to follow "The agent". */
export function trespassOf(
  original: string,
  bounds: Bounds,
  file: ProjectPath,
  isRemoved: boolean,
): string | undefined {
  const isNew = !existsSync(join(original, file));
  const deed = `${isRemoved ? "removed" : isNew && !bounds.locked.includes(file) ? "added" : "changed"} ${file}`;
  if (bounds.locked.includes(file)) return `${deed}, which is locked`;
  if (!isEditable(bounds, file)) return `${deed}, outside the editable files`;
  if (isRemoved) return isNew || bounds.mayRemove ? undefined : `${deed}, though no file may be removed`;
  if (isNew && !bounds.mayAdd) return `${deed}, though no file may be added`;
  return isNew && hook.test(file) ? `${deed}, which would change how the work is measured` : undefined;
}
