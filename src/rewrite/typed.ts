import {
  annotate,
  type NewError,
  newTypeErrors,
  openProject,
  typeErrors,
  unmatched,
} from "../languages/javascript/types/index.ts";
import type { Language } from "../languages/syntax/language.ts";
import { lineFinder } from "../languages/syntax/lines.ts";
import { functionsIn, only } from "../languages/syntax/walk.ts";
import type { Workspace } from "../languages/types.ts";
import { applyEdits, foldAll } from "./edits.ts";
import type { Step } from "./types.ts";
import { type Plan, type Replanning, withoutFaults } from "./without-faults.ts";

interface Job extends Replanning {
  workspace: Workspace;
  language: Language;
  quote: string;
}

const MOST_PLANS = 10;

/** The plan with its new functions typed. A step that has no readable type, or brings a type error, is left out. */
export async function withTypes(first: Plan, job: Job): Promise<Plan> {
  const { workspace, request } = job;
  let typed = request.text;
  const kept = await withoutFaults(first, job, MOST_PLANS, async ({ source, steps }) => {
    const { text, untyped } = addTypes(source.text, steps, job);
    typed = text;
    if (untyped.length > 0) return untyped;
    const [before, after] = [{ [request.file]: request.text }, { [request.file]: text }];
    return culprits(job, steps, text, await newTypeErrors(workspace, before, after));
  });
  return kept.steps.length > 0 ? { ...kept, source: job.language.parse(typed) } : kept;
}

/** Folds each annotation into the step that wrote there. */
function addTypes(after: string, steps: Step[], { workspace, request, quote }: Job): { text: string; untyped: Step[] } {
  let typed = after;
  const unreadable = annotate(openProject(workspace), {
    file: request.file,
    before: request.text,
    after,
    quote,
    insert(annotations) {
      const edits = annotations.map(({ at, text, servedAt }) => ({ start: at, end: at, text, near: servedAt }));
      typed = foldAll(steps, typed, edits);
      return typed;
    },
  });
  const makerOf = (name: string): Step | undefined =>
    steps.find(({ edits }) => edits.some(({ text }) => text.split(/[^\p{ID_Continue}$#]+/u).includes(name)));
  return { text: typed, untyped: unreadable.flatMap((name) => makerOf(name) ?? []) };
}

/** Each check of a large file takes seconds, so a function that only one step changed spares the search. */
function culprits(job: Job, steps: Step[], typed: string, errors: NewError[]): Step[] {
  if (errors.length === 0) return [];
  const [functions, lineOf] = [functionsIn(job.language.parse(typed).root), lineFinder(typed)];
  const plain = errors.map(({ file, line }) => {
    const home = functions.findLast(({ node }) => lineOf(node.start) <= line && line <= lineOf(node.end));
    return file === job.request.file
      ? only(steps.filter(({ touches }) => home && touches.includes(home.scope)))
      : undefined;
  });
  const known = plain.filter((step) => step !== undefined);
  return known.length > 0 ? known : bisected(job, steps, errors);
}

/** The step with which each error came. Where it shows says little, since later steps move code. */
function bisected({ workspace, request: { file, text } }: Job, steps: Step[], errors: NewError[]): Step[] {
  const texts = [text];
  for (const { edits } of steps) texts.push(applyEdits(texts.at(-1) ?? "", edits));
  const project = openProject(workspace);
  const found = new Set<Step>();
  for (const home of new Set(errors.map((error) => error.file))) {
    const errorsAfter = (count: number): ReturnType<typeof typeErrors> =>
      typeErrors(project, home, { [file]: texts[count] ?? "" });
    const [old, wanted] = [errorsAfter(0), errors.filter((error) => error.file === home)];
    const presentAfter = (count: number): number =>
      wanted.length - unmatched(unmatched(old, errorsAfter(count)), wanted).length;
    const search = (low: number, few: number, high: number, many: number): void => {
      if (many <= few) return;
      if (high - low === 1) return void found.add(steps[low] as Step);
      const middle = (low + high) >> 1;
      const some = presentAfter(middle);
      search(low, few, middle, some);
      search(middle, some, high, many);
    };
    search(0, 0, steps.length, wanted.length);
  }
  return [...found];
}
