import { habitsOf } from "../../../languages/javascript/syntax/habits.ts";
import { complexity, excess } from "../../../languages/syntax/complexity.ts";
import { indentAt, startsLine } from "../../../languages/syntax/lines.ts";
import { fullEnd, indented } from "../../../languages/syntax/passage.ts";
import { enclosing, textOf } from "../../../languages/syntax/walk.ts";
import type { Rule } from "../../rule.ts";

export const addBraces: Rule = {
  name: "add-braces",
  family: "readability",
  languages: ["javascript"],
  summary:
    "In a function that is hard to follow, a body of several lines that is itself a branch or a loop gets braces.",
  example: {
    before: `function visit(grid) {
  for (const row of grid)
    for (const cell of row) {
      for (const item of cell) {
        if (item.isNew) {
          if (item.isBig) {
            show(item.name || item.id);
          }
        }
      }
    }
}
`,
    after: `function visit(grid) {
  for (const row of grid) {
    for (const cell of row) {
      for (const item of cell) {
        if (item.isNew) {
          if (item.isBig) {
            show(item.name || item.id);
          }
        }
      }
    }
  }
}
`,
  },
  propose(node, { source, print, file }) {
    if (node.kind !== "block" || !node.isBare || !/^(if|loop)$/.test(node.parent?.kind ?? "")) return;
    if (!/^(if|loop|try|match)$/.test(node.statements[0]?.kind ?? "") || !textOf(source, node).includes("\n")) return;
    const home = enclosing(node).at(-1);
    if (home?.kind !== "function" || excess(complexity(home)) === 0) return;
    // In `for (...) if (...) {`, the outer body comes first.
    const { text } = source;
    if (
      !startsLine(text, node.header.start) &&
      !text.startsWith("else", node.header.start) &&
      node.parent?.parent?.kind !== "if"
    )
      return;
    const { newline, unit } = habitsOf(file.source);
    const indent = indentAt(text, node.header.start);
    const lines = indented(print.contents(node), indent + unit).map((line) => line.text);
    return {
      why: "The body had no braces, which hid where it ends.",
      gain: 20,
      edits: [
        { start: node.header.end, end: fullEnd(source, node), text: [" {", ...lines, `${indent}}`].join(newline) },
      ],
    };
  },
};
