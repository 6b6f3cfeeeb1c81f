import { referencesIn } from "../../languages/syntax/data-flow.ts";
import { knownType } from "../../languages/syntax/values.ts";
import { only, siblings, textOf } from "../../languages/syntax/walk.ts";
import { fits, type PythonRule } from "../rule.ts";
import { asGenerator } from "./generator.ts";
import { appended, isSpeltAlike, isUnshared, localOf } from "./shapes.ts";

export const loopToExtend: PythonRule = {
  name: "loop-to-extend",
  family: "readability",
  summary: "A loop that only appends to a list that has other items becomes `extend`.",
  example: {
    before: `def command(paths):
    words = ["ls"]
    for path in paths:
        if path:
            words.append(path.name)
    return words
`,
    after: `def command(paths):
    words = ["ls"]
    words.extend(path.name for path in paths if path)
    return words
`,
  },
  propose(node, site) {
    if (node.kind !== "loop" || !node.target) return;
    const pipeline = asGenerator(node, site);
    const added = pipeline && appended(only(pipeline.innermost));
    const list = localOf(added?.list, site);
    if (!pipeline || !added || !list || knownType(added.list, site.scopes) !== "list") return;
    if (referencesIn(node, list).length > 1 || !isUnshared(list, node, site)) return;
    // Extending a list that is still empty is a roundabout comprehension.
    const previous = siblings(node).before.findLast((statement) => referencesIn(statement, list).length > 0);
    if (previous?.kind === "assign" && /^(\[\]|list\(\))$/.test(textOf(site.source, previous.value ?? previous)))
      return;
    const copies =
      pipeline.stages.length === 1 && added.item.kind === "name" && isSpeltAlike(added.item, node.target, site);
    // `extend` asks its argument for a length, which may be the very thing being worked out.
    const home = list.scope.node;
    if (copies && home.kind === "function" && /^__len(gth_hint)?__$/.test(home.name.name)) return;
    const code = copies
      ? site.print.extension(list.name, node.head, [])
      : site.print.extension(list.name, added.item, pipeline.stages);
    if (!fits(code, node, site)) return;
    return {
      why: `The loop only appended to \`${list.name}\`, which \`extend\` says directly.`,
      edits: [site.print.replace(node, node, [{ text: code }])],
    };
  },
};
