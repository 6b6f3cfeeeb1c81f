import { measuringFiles } from "../acceptance/index.ts";
import { clarifyEditable, clarifyTerm } from "../clarify.ts";
import type { DevelopRun, Update } from "./types.ts";

/** What may change and what must stay. It is settled before the tests, which are chosen to fit it. */
export async function clarifyImpact(run: DevelopRun): Promise<Update> {
  const editable = await clarifyEditable(run, run.given.may_add ?? true, sourceGlobs(run));
  const mayAdd = clarifyTerm(run, { id: "may_add", text: "May files be added there?", proposal: "yes" });
  const mayRemove = clarifyTerm(run, { id: "may_remove", text: "May files be removed there?", proposal: "no" });
  const keep = clarifyTerm(run, {
    id: "keep",
    detail: ["Behaviour may change only in code that the failing tests run, and in its callers."],
    text: "Which functions, classes or files must stay as they are, even so?",
    proposal: "none",
  });
  return { impact: { editable, mayAdd, mayRemove, keep } };
}

/** The top folders that hold source, and the sources beside them. */
function sourceGlobs({ manifest, master, given }: DevelopRun): string[] | undefined {
  if (given.editable) return undefined;
  const measuring = new Set(measuringFiles(master.stage.workspace, given.test_command ?? undefined));
  const sources = manifest.files.filter((file) => !measuring.has(file));
  return [...new Set(sources.map((file) => file.replace(/\/.*/, "/")))];
}
