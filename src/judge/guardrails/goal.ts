import { isJavaScript } from "../../languages/javascript/toolchain.ts";
import { measure } from "../../languages/questions.ts";
import type { Change } from "./change.ts";

interface Reading {
  complexity: number;
  /** Complexity above the bound, and that of the worst function: both fall when a long function is split. */
  excess: number;
  worst: number;
  duplicatedLines: number;
  lines: number;
  longest: number;
  /** Indentation, summed over lines of code. It falls when an `else` after a `return` goes. */
  nesting: number;
  /** In JavaScript: `var`, and loops that count. */
  oldForms: number;
}

const measures: (keyof Reading)[] = [
  "complexity",
  "excess",
  "worst",
  "duplicatedLines",
  "lines",
  "longest",
  "nesting",
  "oldForms",
];

/** The goal is met when some measure of the changed files fell, and they are no worse overall. */
export function missedGoal(changes: Change[]): string[] {
  if (changes.length === 0) return [];
  const files = changes.map(({ file }) => file).join(", ");
  // Summed, since code may move from one file to another.
  const before = total(changes.map((change) => read(change.file, change.before)));
  const after = total(changes.map((change) => read(change.file, change.after)));
  if (burden(after) > burden(before)) {
    const complexity = `complexity went from ${before.complexity} to ${after.complexity}`;
    return [`${files}: ${complexity}, and duplicated lines from ${before.duplicatedLines} to ${after.duplicatedLines}`];
  }
  const improved = measures.some((name) => after[name] < before[name]);
  return improved ? [] : [`${files}: complexity, duplication, nesting and length are all no lower than before`];
}

/** For a change whose aim no measure shows, such as a better name: it must only do no harm. */
export function worsened(changes: Change[]): boolean {
  const rise = ({ file, before, after }: Change): number => burden(read(file, after)) - burden(read(file, before));
  return changes.reduce((sum, change) => sum + rise(change), 0) > 0;
}

function burden({ complexity, excess, duplicatedLines }: Reading): number {
  return complexity + excess + duplicatedLines / 2;
}

function read(file: string, text: string): Reading {
  const { complexity, excess, duplicatedLines, functions } = measure(file, text);
  const remark = isJavaScript(file) ? /^\s*(\/[/*]|\*(\s|\/|$)|$)/ : /^\s*(#|$)/;
  const code = text.split(/\r\n?|\n/).filter((line) => !remark.test(line));
  return {
    complexity,
    excess,
    duplicatedLines,
    worst: Math.max(0, ...functions.map((each) => each.complexity)),
    lines: code.length,
    longest: Math.max(0, ...functions.map((each) => each.lines)),
    nesting: code.reduce((sum, line) => sum + line.search(/\S/), 0),
    oldForms: isJavaScript(file) ? (code.join("\n").match(/\bvar\s|\bfor\s*\([^;\n]*;[^;\n]*;/g) ?? []).length : 0,
  };
}

function total(readings: Reading[]): Reading {
  return readings.reduce((sum, reading) => {
    for (const name of measures) sum[name] += reading[name];
    return sum;
  });
}
