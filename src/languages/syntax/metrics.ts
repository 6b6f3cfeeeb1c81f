import { sum } from "../../run/collections.ts";
import type { Metrics } from "../types.ts";
import { complexity, excess } from "./complexity.ts";
import { repeatedRuns } from "./duplication.ts";
import { lineFinder } from "./lines.ts";
import type { Source } from "./tree.ts";
import { functionsIn } from "./walk.ts";

export function metricsOf(source: Source): Metrics {
  const lineOf = lineFinder(source.text);
  const functions = functionsIn(source.root).map(({ scope, node }) => {
    const line = lineOf(node.body.header.start);
    return { name: scope, line, lines: lineOf(node.end) - line + 1, complexity: complexity(node) };
  });
  const repeated = new Set<number>();
  for (const { start, end } of repeatedRuns(source).flat(2)) {
    for (let line = lineOf(start), last = lineOf(end); line <= last; line++) repeated.add(line);
  }
  return {
    lines: source.text === "" ? 0 : lineOf(source.text.length - 1),
    complexity: sum(functions, (each) => each.complexity),
    excess: sum(functions, (each) => excess(each.complexity)),
    duplicatedLines: repeated.size,
    functions,
  };
}
