import { lineEnd, lineStart, widthOf } from "../../../languages/syntax/lines.ts";
import { commentsIn, enclosing, only } from "../../../languages/syntax/walk.ts";
import type { Rule } from "../../rule.ts";
import { comparison } from "./literals.ts";

const FEWEST = 3;

export const comparisonsToIncludes: Rule = {
  name: "comparisons-to-includes",
  family: "readability",
  languages: ["javascript"],
  summary: "Three or more strict comparisons of one variable with constants become one `includes`.",
  example: {
    before: `function show(jobs) {
  for (const { state } of jobs) {
    if (state === "new" || state === "queued" || state === "running") {
      spin();
    }
  }
}
`,
    after: `function show(jobs) {
  for (const { state } of jobs) {
    if (["new", "queued", "running"].includes(state)) {
      spin();
    }
  }
}
`,
  },
  propose(node, { source, language, lineLength }) {
    // The comparisons narrow a type, and `includes` does not.
    if (node.kind !== "logical" || node.operands.length < FEWEST || language.isTyped) return;
    const tests = node.operands.map((each) => comparison(each, node.operator === "or" ? "===" : "!=="));
    const subject = only([...new Set(tests.map((each) => each?.subject.name))]);
    if (!subject || commentsIn(source, node).length > 0) return;
    // A statement that starts with a bracket may continue the one above.
    if (enclosing(node).some(({ kind, start }) => kind === "evaluate" && start === node.start)) return;
    const { parent } = node;
    const { start, end } =
      parent?.kind === "group" && /^(logical|not)$/.test(parent.parent?.kind ?? "") ? parent : node;
    const list = tests.map((each) => each?.constant.text).join(", ");
    const text = `${node.operator === "or" ? "" : "!"}[${list}].includes(${subject})`;
    const around =
      source.text.slice(lineStart(source.text, start), start) + source.text.slice(end, lineEnd(source.text, end));
    if (widthOf(around + text) > lineLength) return;
    return { why: `The comparisons only listed the values of \`${subject}\`.`, edits: [{ start, end, text }] };
  },
};
