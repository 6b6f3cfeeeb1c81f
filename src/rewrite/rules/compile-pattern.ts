import { isSoundPattern } from "../../languages/python/syntax/patterns.ts";
import type { Call, Literal, Member, Node } from "../../languages/syntax/tree.ts";
import { enclosing, findAll, textOf } from "../../languages/syntax/walk.ts";
import { subjectOf, telling, wordsOf } from "../extract/naming/words.ts";
import type { PythonRule, PythonSite } from "../rule.ts";
import { complexHome, defineAbove, freeConstant, importedModule } from "./constants.ts";
import { assigned, isPositional } from "./shapes.ts";

/** How many arguments each takes, the pattern included. One more would be flags, which a compiled pattern reads as a position. */
const ARITY: ReadonlyMap<string, number> = new Map([
  ...["match", "fullmatch", "search", "findall", "finditer", "split"].map((name) => [name, 2] as const),
  ["sub", 3],
  ["subn", 3],
]);

interface Use {
  call: Call;
  callee: Member;
  pattern: Literal;
}

export const compilePattern: PythonRule = {
  name: "compile-pattern",
  family: "readability",
  summary: "A constant pattern that is used in a loop, or more than once, is compiled once.",
  reach: "file",
  example: {
    before: `import re


def show(lines):
    for line in lines:
        heading = re.match(r"#+ (.*)", line)
        if heading:
            print(heading[1])
`,
    after: `import re


_HEADING_RE = re.compile(r"#+ (.*)")


def show(lines):
    for line in lines:
        heading = _HEADING_RE.match(line)
        if heading:
            print(heading[1])
`,
  },
  propose(node, site) {
    const use = asUse(node, site);
    if (!use) return;
    const everyUse = findAll(site.source.root, "call").flatMap((call) => asUse(call, site) ?? []);
    const uses = everyUse.filter(({ pattern }) => pattern.text === use.pattern.text);
    if (uses[0]?.call !== node || (uses.length < 2 && !isRepeated(node))) return;
    // A bad pattern would now fail on import. A short one says more than its name could.
    if (!isSoundPattern(use.pattern.text) || use.pattern.text.length < 9) return;
    const isAlone = everyUse.every((each) => uses.includes(each) || complexHome(each.call) !== complexHome(node));
    const ideas = [...uses.map(resultWords), isAlone && uses.length === 1 ? purposeWords(use) : undefined];
    const name = freeConstant(
      ideas.map((words) => words && [...words, "re"]),
      site,
    );
    if (!name) return;
    const definition = site.print.assignment([name], `re.compile(${use.pattern.text})`);
    const calls = uses.map(({ call, callee }) => ({
      start: call.start,
      end: (call.args[1] as Node).start,
      text: `${name}.${callee.name}(`,
    }));
    return {
      why: `The pattern is compiled once, as \`${name}\`, and no longer looked up at each use.`,
      edits: [defineAbove(node, definition, site), ...calls],
      gain: 40,
    };
  },
};

function asUse(call: Node, site: PythonSite): Use | undefined {
  if (call.kind !== "call" || call.callee.kind !== "member") return;
  const { callee, args } = call;
  const [pattern] = args;
  if (ARITY.get(callee.name) !== args.length || pattern?.kind !== "literal" || !args.every(isPositional)) return;
  if (importedModule(callee.object, site) !== "re" || !complexHome(call)) return;
  // Arguments that are aligned under the first would be left askew.
  const isPlain = !textOf(site.source, call).includes("\n") && !enclosing(call).some(({ kind }) => kind === "literal");
  return isPlain ? { call, callee, pattern } : undefined;
}

function isRepeated(node: Node): boolean {
  const { parent } = node;
  if (!parent || parent.kind === "function") return false;
  const isOnce = (parent.kind === "loop" || parent.kind === "clause") && parent.target && parent.head === node;
  if (isOnce) return parent.kind === "loop" && isRepeated(parent);
  return parent.kind === "loop" || parent.kind === "comprehension" || isRepeated(parent);
}

/** What a match is called says what the pattern finds. What is left by `sub` or `split` does not. */
function resultWords({ call, callee }: Use): string[] | undefined {
  if (/^(subn?|split)$/.test(callee.name)) return;
  const words = wordsOf(subjectOf(assigned(call.parent)?.target) ?? "");
  return telling(words.filter((word) => !/^(m|mo|is|has|re|match(es|ed|obj)?|found|hits?)$/.test(word)).join("_"));
}

/** `parse_dates` has a pattern for dates, if that is the only one in it. */
function purposeWords({ call, callee }: Use): string[] | undefined {
  const [verb = "", ...rest] = wordsOf(complexHome(call)?.name.name ?? "");
  const seeks = /^(parse|find|extract|match|count|validate|scan)$/.test(verb);
  return seeks && !/^(subn?|split)$/.test(callee.name) ? telling(rest.join("_")) : undefined;
}
