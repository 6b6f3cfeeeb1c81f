import { textOf } from "../../languages/syntax/walk.ts";
import type { PythonRule } from "../rule.ts";
import { accumulation } from "./accumulation.ts";
import { provenType } from "./shapes.ts";

export const loopToJoin: PythonRule = {
  name: "loop-to-join",
  family: "readability",
  summary: "A loop that grows a string piece by piece becomes one `join`.",
  example: {
    before: `def listing(users):
    text = ""
    for user in users:
        if user.active:
            text += f"{user.name};"
    return text
`,
    after: `def listing(users):
    return "".join(f"{user.name};" for user in users if user.active)
`,
  },
  propose(node, site) {
    const text = node.kind === "loop" && accumulation(node, site);
    if (!text || !/^(""|'')$/.test(textOf(site.source, text.start))) return;
    // Another type would fail with another error, or take over the addition, as markup does.
    if (provenType(text.piece, site) !== "str") return;
    const edits = text.become(site.print.concatenation(text.piece, text.stages));
    return edits && { why: `\`join\` builds \`${text.name}\` once, where the loop could copy it at each turn.`, edits };
  },
};
