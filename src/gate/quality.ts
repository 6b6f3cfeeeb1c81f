import { COMPLEXITY_LIMIT } from "../languages/syntax/complexity.ts";
import { metricsOf } from "../languages/syntax/metrics.ts";
import { languageOf } from "../languages/syntax-of.ts";
import type { FunctionMetrics, Metrics, ProjectPath } from "../languages/types.ts";
import { sum } from "../run/collections.ts";
import type { Observation } from "./evidence.ts";
import type { Version } from "./git/versions.ts";
import type { Policy } from "./policy.ts";
import { belongsToTests } from "./scope.ts";
import { type Inquiry, textOf } from "./sort.ts";
import type { Span } from "./survey.ts";

type Measured = Map<ProjectPath, Metrics>;
type Placed = FunctionMetrics & { file: ProjectPath };

/** Where the changed files are more complex or more repetitive. They count as one, so that moving code costs nothing. */
export function worsened(inquiry: Inquiry, span: Span, changed: ProjectPath[]): Observation[] {
  const files = changed.filter((file) => !belongsToTests(file) && !inquiry.isIgnored(file));
  const measure = (version: Version): Measured =>
    new Map(
      files.flatMap((file) => {
        const text = textOf(inquiry, version, file);
        const source = text === undefined ? undefined : languageOf(file)?.parse(text);
        return source ? [[file, metricsOf(source)]] : [];
      }),
    );
  const [before, after] = [measure(span.before), measure(span.after)];
  return [...moreComplex(before, after, inquiry.policy), ...moreRepetitive(before, after, inquiry.policy)];
}

function moreComplex(before: Measured, after: Measured, policy: Policy): Observation[] {
  if (policy.complexity === false) return [];
  const limit = policy.complexity ?? COMPLEXITY_LIMIT;
  const [old, fresh] = [functionsOf(before), functionsOf(after)];
  const excess = (all: Placed[]): number => sum(all, (each) => Math.max(0, each.complexity - limit));
  // A helper cut out of a tangled function may be above the limit, and still leave things better.
  if (excess(fresh) <= excess(old)) return [];
  return fresh.flatMap(({ file, name, line, complexity }): Observation[] => {
    if (complexity <= limit) return [];
    const namesakes = old.filter((each) => each.name === name);
    const inPlace = namesakes.filter((each) => each.file === file);
    const was = Math.max(...(inPlace.length > 0 ? inPlace : namesakes).map((each) => each.complexity));
    if (complexity <= was) return [];
    const isNew = namesakes.length === 0;
    const isAsked = policy.complexity !== undefined;
    const change = isNew
      ? `is new, with a complexity of ${complexity}`
      : `grew in complexity from ${was} to ${complexity}`;
    return [
      {
        rule: "complexity",
        level: isAsked || inPlace.length > 0 ? "error" : "warning",
        file,
        line,
        scope: name,
        message: `${name} ${change}, above the limit of ${limit}.`,
        // A fix often needs one more branch.
        followsFrom: isAsked ? undefined : [{ file, name }],
      },
    ];
  });
}

function moreRepetitive(before: Measured, after: Measured, { duplication }: Policy): Observation[] {
  const total = (all: Measured): number => sum([...all.values()], (each) => each.duplicatedLines);
  if (duplication === false || total(after) - total(before) <= (duplication ?? 0)) return [];
  return [...after].flatMap(([file, { duplicatedLines: now }]): Observation[] => {
    const was = before.get(file)?.duplicatedLines ?? 0;
    const message = `The lines of ${file} that repeat one another grew from ${was} to ${now}.`;
    // Two constructors that set the same four fields are ordinary code, so only a project can forbid them.
    return now > was
      ? [{ rule: "duplication", level: duplication === undefined ? "warning" : "error", file, message }]
      : [];
  });
}

function functionsOf(measured: Measured): Placed[] {
  return [...measured].flatMap(([file, { functions }]) => functions.map((each) => ({ ...each, file })));
}
