import { join } from "node:path";
import { readIfPresent } from "../../../run/files.ts";
import type { ProjectPath, Sources, Workspace } from "../../types.ts";
import { importersOf } from "../testing/related-tests.ts";
import { declarationsOf, type TypeFault, typeErrors, unmatched } from "./errors.ts";
import { isTypeChecked } from "./is-checked.ts";
import { openProject } from "./project.ts";

export type NewError = TypeFault & { file: ProjectPath };

/** The type errors that `after` brings, in its own files and in those that import them. */
export async function newTypeErrors(workspace: Workspace, before: Sources, after: Sources): Promise<NewError[]> {
  const project = openProject(workspace);
  const changed = Object.keys(after).filter((file) =>
    isTypeChecked(workspace, file, before[file] || (after[file] ?? "")),
  );
  const declared = (sources: Sources): (string | undefined)[] =>
    changed.map((file) => (file in sources ? declarationsOf(project, file, sources) : undefined));
  const importers = [...(await importersOf(workspace, changed))].filter(
    (file) => !(file in after) && isTypeChecked(workspace, file, readIfPresent(join(workspace.original, file))),
  );
  const [old, fresh] = importers.length > 0 ? [declared(before), declared(after)] : [[], []];
  const showsOutside = fresh.some((text, index) => text === undefined || text !== old[index]);
  // All of one version, then all of the other: each change of version starts a new checker.
  const found = [...changed, ...(showsOutside ? importers : [])].map((file) => ({
    file,
    errors: typeErrors(project, file, after),
  }));
  return found.flatMap(({ file, errors }) => {
    const isNewFile = file in after && !(file in before);
    const known = errors.length === 0 || isNewFile ? [] : typeErrors(project, file, before);
    return unmatched(known, errors).map((error) => ({ file, ...error }));
  });
}
