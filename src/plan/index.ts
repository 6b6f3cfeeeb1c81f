import { isSourceFile } from "../languages/layout.ts";
import type { Flow } from "../queue/types.ts";
import { uniqueBy } from "../run/collections.ts";
import { UsageError } from "../run/errors.ts";
import { number, someOf } from "../run/words.ts";
import { approvalReasons } from "./approval.ts";
import { codeHazards } from "./code-hazards.ts";
import { demandsOf, exclusionsOf, isHarmless } from "./demands.ts";
import { estimate } from "./estimate.ts";
import { locate, missingFiles, namedFiles } from "./locate.ts";
import { Project } from "./project.ts";
import { recommend } from "./recommend.ts";
import { sizeOf } from "./size.ts";
import { jobFor, type Located, subtasksOf } from "./subtasks.ts";
import type { Job, Kind, Plan, Touched } from "./types.ts";

const longestTask: number = 20_000;
const heaviestFirst: Kind[] = ["feature", "optimize", "refactor", "fix", "batch", "tests", "cosmetic", "docs"];

/** Sizes a task from the code that it touches, and recommends how to do it. Asks no model, and writes nothing. */
export function planTask(text: string, root: string, chosen: { flow?: Flow } = {}): Plan {
  const task = text.trim();
  if (!task) throw new UsageError('Say what the task is, as in: xiyou plan "Refactor src/utils.py"');
  if (task.length > longestTask)
    throw new UsageError(`The task is over ${number(longestTask)} characters. Shorten it.`);

  const project = new Project(root);
  const excluded = new Set(namedFiles(exclusionsOf(task), project));
  const demands: Located[] = demandsOf(task).map((demand) => {
    const spared = new Set(namedFiles(demand.text, project).length === 1 ? [] : excluded);
    return { ...demand, touched: locate(demand, project).filter(({ path }) => !spared.has(path)) };
  });
  const kind = heaviestFirst.find((each) => demands.some((demand) => demand.kind === each)) ?? "unknown";
  const touched = merged(demands);
  const files = touched.map(({ path }) => path);
  const importers = project.importersOf(files).length;
  const changed = isHarmless(kind) ? [] : merged(demands.filter((demand) => !isHarmless(demand.kind)));
  const hazards = [...demands.flatMap((demand) => demand.hazards), ...codeHazards(changed, kind, importers)];
  const size = sizeOf(touched, kind, hazards, importers);
  const [recommended, ...why] = recommend(task, kind, hazards, size);
  const flow = chosen.flow ?? recommended;
  const expected = estimate(size, flow);
  const missing = missingFiles(task, project);
  // An earlier task may yet make the file. If none does, the refactor fails by its name.
  const isAwaited = kind === "refactor" && files.length === 0 && missing.length > 0 && missing.every(isSourceFile);
  const job: Job = isAwaited ? { workflow: "refactor", options: { paths: missing } } : jobFor(task, kind, touched);
  return {
    task,
    kind,
    flow,
    recommended,
    ...job,
    reasons: [...why, ...doubts(touched, missing)],
    files,
    size,
    subtasks: subtasksOf(demands, kind, touched),
    estimate: expected,
    approval: approvalReasons({ text: task, hazards, cost: expected.dollars }),
  };
}

/** Each file once, with the most code that any demand touches in it. */
function merged(demands: Located[]): Touched[] {
  const all = demands.flatMap(({ touched }) => touched).sort((a, b) => a.code.length - b.code.length);
  return uniqueBy(all, ({ path }) => path).sort((a, b) => (a.path < b.path ? -1 : 1));
}

function doubts(touched: Touched[], missing: string[]): string[] {
  const guessed = touched.flatMap(({ path, isGuess }) => (isGuess ? path : []));
  return [
    missing.length > 0 && `The project has no ${someOf(missing)}.`,
    touched.length === 0 &&
      "No code was found for this task, so only its wording was judged. Name a file or function to size it.",
    guessed.length > 0 && `Guessed from the task's words: ${someOf(guessed)}.`,
  ].filter((doubt) => doubt !== false);
}
