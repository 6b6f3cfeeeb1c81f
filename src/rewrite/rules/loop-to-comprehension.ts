import { isPrivateLocal, referencesIn } from "../../languages/syntax/data-flow.ts";
import type { Expression, Name, Statement } from "../../languages/syntax/tree.ts";
import { builtinCalled, isPure } from "../../languages/syntax/values.ts";
import { findAll, only } from "../../languages/syntax/walk.ts";
import type { PythonRule, PythonSite } from "../rule.ts";
import { isPlainAssign } from "./branches.ts";
import { assignInstead } from "./fill.ts";
import { asPipeline, initialiser, isDigestible } from "./pipeline.ts";
import { isPositional } from "./shapes.ts";

interface Addition {
  type: "list" | "set" | "dict";
  collection: Name;
  element: Expression[];
}

export const loopToComprehension: PythonRule = {
  name: "loop-to-comprehension",
  family: "readability",
  summary: "A loop that only fills a new list, set or dictionary becomes a comprehension.",
  example: {
    before: `def active_names(users):
    names = []
    for user in users:
        if user.active:
            names.append(user.name)
    return names
`,
    after: `def active_names(users):
    return [user.name for user in users if user.active]
`,
  },
  propose(node, site) {
    if (node.kind !== "loop") return;
    const pipeline = asPipeline(node, site);
    const added = pipeline && addition(only(pipeline.innermost), site);
    if (!pipeline || !added) return;
    const variable = site.scopes.bindingOf(added.collection);
    const start = initialiser(node, variable, site);
    if (!variable || !start || !isEmpty(start.value, added.type, site)) return;
    // `if item not in seen: seen.append(item)` reads what it builds.
    if (referencesIn(node, variable).length > 1) return;
    const value = site.print.comprehension(added.type, added.element, pipeline.stages);
    if (!isDigestible(value, node, site)) return;
    return {
      why: `The loop only filled \`${variable.name}\`, which a comprehension says directly.`,
      edits: assignInstead(start, node, variable, value, site),
    };
  },
};

function addition(statement: Statement | undefined, { scopes }: PythonSite): Addition | undefined {
  if (statement?.kind === "evaluate" && statement.value.kind === "call") {
    const { callee, args } = statement.value;
    const item = only(args);
    if (callee.kind !== "member" || callee.object.kind !== "name" || !/^(append|add)$/.test(callee.name)) return;
    if (!item || !isPositional(item)) return;
    return { type: callee.name === "add" ? "set" : "list", collection: callee.object, element: [item] };
  }
  if (!isPlainAssign(statement)) return;
  const [target] = statement.targets;
  if (target.kind !== "index" || target.object.kind !== "name") return;
  const key = only(target.keys);
  // `d[a:b]` and `d[a,]` do not have the key that they seem to.
  if (!key || key.kind === "spread" || key.end + 1 !== target.end || key.kind === "slice") return;
  // `d[key()] = value()` runs the value first, and a comprehension the key.
  if (!isSteady(key) && !isSteady(statement.value)) return;
  return { type: "dict", collection: target.object, element: [key, statement.value] };

  function isSteady(part: Expression): boolean {
    return isPure(part, scopes) && findAll(part, "name").every((name) => isPrivateLocal(scopes.bindingOf(name)));
  }
}

function isEmpty(value: Expression | undefined, type: Addition["type"], { scopes }: PythonSite): boolean {
  if (value?.kind === "call") return value.args.length === 0 && builtinCalled(value, scopes) === type;
  return value?.kind === "collection" && value.type === type && value.children.length === 0;
}
