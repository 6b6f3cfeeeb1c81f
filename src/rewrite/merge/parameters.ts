import type { Call, FunctionNode, Node, Source } from "../../languages/syntax/tree.ts";
import { enclosing, functionsIn, textOf } from "../../languages/syntax/walk.ts";
import { remembered } from "../../run/remember.ts";
import { subjectOf, telling, wordsOf } from "../extract/naming/words.ts";
import type { Site } from "../rule.ts";
import { type Column, spellingOf } from "./columns.ts";
import type { Leaf } from "./repeats.ts";

const FIRST_ARGUMENTS: Record<string, string> = {
  startswith: "prefix",
  endswith: "suffix",
  split: "separator",
  rsplit: "separator",
  partition: "separator",
  rpartition: "separator",
  get: "key",
  setdefault: "key",
  encode: "encoding",
  decode: "encoding",
  read: "size",
  write: "text",
  print: "message",
  range: "count",
};
const REPORTS = /(error|exception|warn|warning|debug|info|log|fail)$/i;
const RESERVED =
  /^(class|from|in|is|if|def|for|not|or|and|as|with|try|del|pass|else|global|lambda|return|import|raise|while|break|continue|yield|async|await|assert|except|finally|none|true|false|case|catch|const|debugger|default|delete|enum|export|extends|function|instanceof|interface|let|new|null|package|private|protected|public|static|super|switch|this|throw|typeof|var|void)$/;

/** Names for what differs between the copies, from the part that it plays. Best first. */
export function namesFor({ values, places }: Column, site: Site): string[] {
  const spellings = values.map((value) => wordsOf(spellingOf(value)));
  const areNames = places[0]?.every(({ kind }) => kind === "name");
  const shared = areNames ? spellings[0]?.filter((word) => spellings.every((words) => words.includes(word))) : [];
  // A variable has a name already, and a guess from its role is seldom better.
  const roles = (typeof values[0] === "object" ? [] : places).map(([leaf]) => roleOf(leaf as Leaf, site));
  return [shared?.join("_"), ...roles]
    .flatMap((name) => telling(name)?.join("_") ?? [])
    .filter((name) => !RESERVED.test(name))
    .map((name) => (site.source.hasBraces ? name.replace(/_(.)/g, (_, first) => first.toUpperCase()) : name));
}

/** What a function outside these classes could call an instance of any: `reader`, for `ZipReader` and `TarReader`. */
export function nameForReceiver({ places }: Column): string[] {
  const nouns = (places[0] ?? []).map((leaf) => {
    const home = enclosing(leaf).at(-1) as Node;
    const owner = enclosing(home).at(-1);
    return owner?.kind === "class" ? wordsOf(owner.name.name).at(-1) : undefined;
  });
  return nouns.every((noun) => noun === nouns[0]) && !RESERVED.test(nouns[0] ?? "") ? (telling(nouns[0]) ?? []) : [];
}

function roleOf(node: Node, site: Site): string | undefined {
  const { parent } = node;
  switch (parent?.kind) {
    case "keyword":
      return parent.name;
    case "assign":
      return parent.operator === "=" && parent.targets[0]?.kind === "member" ? parent.targets[0].name : undefined;
    case "compare": {
      const subject = telling(subjectOf(parent.operands.find((operand) => operand !== node)))?.join("_");
      if (/[<>]/.test(parent.operators.join())) return "limit";
      return subject && /^[=!]=+$/.test(parent.operators.join()) ? `expected_${subject}` : undefined;
    }
    case "index":
      return parent.object !== node && node.kind === "literal"
        ? { str: "key", int: "index" }[node.type as string]
        : undefined;
    case "handler":
      return "error_type";
    case "call":
      return argumentRole(parent, node, site);
    default:
      return undefined;
  }
}

function argumentRole({ callee, args }: Call, argument: Node, { source }: Site): string | undefined {
  const name = callee.kind === "name" || callee.kind === "member" ? callee.name : "";
  const position = (args as Node[]).indexOf(argument);
  const isOwn = callee.kind === "name" || /^(self|cls|this)\.\w+$/.test(textOf(source, callee));
  const called = isOwn ? functionsByName(source).get(name) : undefined;
  const parameter = called?.parameters.filter((each) => !/^(self|cls)$/.test(each.name.name))[position];
  if (parameter && !parameter.isRest && telling(parameter.name.name)) return parameter.name.name;
  if (position === 1)
    return /^(get|set|has)attr$/.test(name) ? "attribute" : name === "isinstance" ? "expected_type" : undefined;
  if (position !== 0) return undefined;
  if (REPORTS.test(name) && /^\w?["']/.test(textOf(source, argument))) return "message";
  return Object.hasOwn(FIRST_ARGUMENTS, name) ? FIRST_ARGUMENTS[name] : undefined;
}

const functionsByName = remembered(
  (source: Source): Map<string, FunctionNode> =>
    new Map(functionsIn(source.root).map(({ node }) => [node.name.name, node])),
);
