import { complexity } from "../../languages/syntax/complexity.ts";
import type { Helper } from "../../languages/syntax/language.ts";
import { indentAt, lineStart, newlineOf, startsLine } from "../../languages/syntax/lines.ts";
import { commentsAbove, cut, fullEnd, type Passage, withoutBlankEnds } from "../../languages/syntax/passage.ts";
import type { FunctionNode, Name } from "../../languages/syntax/tree.ts";
import { commentsIn, contains, enclosing, siblings, textOf } from "../../languages/syntax/walk.ts";
import { sum } from "../../run/collections.ts";
import { applyEdits, growth } from "../edits.ts";
import { type Closure, closureOf } from "../extract/closure.ts";
import type { Cut } from "../extract/cut.ts";
import type { Exit } from "../extract/exits.ts";
import { isFree } from "../extract/naming/index.ts";
import { telling, VERBS, wordsOf } from "../extract/naming/words.ts";
import { hintOf } from "../extract/python/hints.ts";
import { placeAfter } from "../extract/write.ts";
import { isParagraphEnd } from "../merge/name.ts";
import type { Rule, Site } from "../rule.ts";
import type { Edit } from "../types.ts";
import { isBareString } from "./branches.ts";

/** In a function below this, a closure is in nobody's way. */
const LEAST_HOME_COMPLEXITY = 10;
const NEEDS_ITS_HOME =
  /^(helper|inner|wrapper|wrapped|func|function|callback|impl|recurse|rec|aux|do|go|run|main|closure)$/;

export const liftClosure: Rule = {
  name: "lift-closure",
  family: "readability",
  summary: "Moves a nested function that captures little out of a complex function, to stand beside it.",
  example: {
    before: `def render(rows, width):
    def pad_cell(cell):
        if cell is None:
            return " " * width
        if len(cell) > width:
            return cell[:width]
        return cell.ljust(width)

    for row in rows:
        for cell in row:
            if cell != "-":
                print(pad_cell(cell))
`,
    after: `def render(rows, width):
    for row in rows:
        for cell in row:
            if cell != "-":
                print(_pad_cell(width, cell))


def _pad_cell(width, cell):
    if cell is None:
        return " " * width
    if len(cell) > width:
        return cell[:width]
    return cell.ljust(width)
`,
  },
  propose(node, site) {
    if (node.kind !== "function") return;
    const home = enclosing(node).at(-1);
    if (home?.kind !== "function" || complexity(node) === 0 || complexity(home) < LEAST_HOME_COMPLEXITY) return;
    const { source } = site;
    if (!startsLine(source.text, node.body.start) || commentsIn(source, node.body.header).length > 0) return;
    // The comment may speak of the lines that follow as well.
    if (commentsAbove(source, node).length > 0 && !isParagraphEnd(node, site)) return;
    // At the top of a function, a string would become its documentation.
    const { before, after } = siblings(node);
    if (before.length === 0 && isBareString(after[0])) return;
    // The parameters are taken to end at the first arrow.
    if (node.head.some((part) => textOf(source, part).includes("->"))) return;
    const closure = closureOf(node, home, site);
    const name = closure && nameOf(closure, site);
    if (!closure || !name || closure.uses.some(isPrinted)) return;
    return {
      why: `${node.name.name} needs little of the function around it, and can be read apart from it as ${name}.`,
      edits: lifting(closure, name, site),
    };
  },
};

/** `f"{pad(cell)=}"` prints its own spelling. */
function isPrinted(use: Name): boolean {
  return enclosing(use).some((outer) => outer.kind === "literal" && /=\s*[}!:]/.test(outer.text));
}

/** Its own name; but a bare verb says too little outside its home, and borrows from that. */
function nameOf({ node, home, uses, receiver }: Closure, site: Site): string | undefined {
  const own = telling(node.name.name);
  if (!own || own.every((word) => NEEDS_ITS_HOME.test(word))) return undefined;
  const [word] = own as [string];
  const topic = wordsOf(home.name.name).filter((each, index) => each !== word && (index > 0 || !VERBS.has(each)));
  const borrows = own.length === 1 && VERBS.has(word);
  if (borrows && (topic.length === 0 || topic.length > 2 || home.name.name.startsWith("__"))) return undefined;
  // A subclass may well have a member of so short a name.
  if (own.length === 1 && !borrows && word.length < (receiver ? 8 : 5)) return undefined;
  const name = site.print.privateName(borrows ? [word, ...topic] : own, own.length > 1 ? node : home);
  if (name !== node.name.name) return isFree(name, site) ? name : undefined;
  const mentions = site.file.source.text.split(new RegExp(`(?<!\\w)${name}(?!\\w)`)).length - 1;
  return mentions === uses.length + 1 && !site.file.added?.has(name) ? name : undefined;
}

function lifting(closure: Closure, name: string, site: Site): Edit[] {
  const { node, home, uses, captures, receiver } = closure;
  const { source, print } = site;
  const { text } = source;
  const own = /\(([\s\S]*)\)/.exec(text.slice(node.name.end, node.body.header.end).split("->")[0] ?? "")?.[1]?.trim();
  const exit: Exit = { form: "next", jumps: [], repeated: [] };
  const whole: Cut = {
    home,
    statements: [node],
    usesReceiver: false,
    locals: [],
    fresh: [],
    inputs: captures,
    outputs: [],
    exit,
  };
  const helper: Helper = {
    name,
    receiver,
    parameters: [
      ...captures.map((variable) => ({ name: variable.name, hint: hintOf(variable, whole, site) })),
      ...(own ? [{ name: own.replace(/\s*\n\s*/g, " ").replace(/,$/, "") }] : []),
    ],
    hint: print.resultHintOf(node),
    body: [],
  };
  const callee = print.callOf(helper, []).slice(0, -"()".length);
  const edits = uses.map((use) =>
    respelt(
      use,
      callee,
      captures.map((variable) => variable.name),
      site,
    ),
  );
  const body = bodyOf(
    node,
    edits.filter((edit) => contains(node, edit)),
    site,
  );
  const definition = print.definitionAt(fullEnd(site.source, placeAfter(home, node)), home, {
    ...helper,
    body,
    suspends: node.isAsync ? "await" : undefined,
  });

  const heading = commentsAbove(source, node);
  const remarks = heading
    .map((comment) => indentAt(text, home.start) + textOf(source, comment) + newlineOf(text))
    .join("");
  const end = fullEnd(source, node);
  const next = lineStart(text, end + text.slice(end).search(/\S/));
  return [
    { start: lineStart(text, heading[0]?.start ?? node.start), end: next, text: "" },
    ...edits.filter((edit) => !contains(node, edit)),
    { ...definition, text: definition.text.replace(/^[\r\n]+/, (gap) => gap + remarks) },
  ];
}

function respelt(use: Name, callee: string, given: string[], { source: { text } }: Site): Edit {
  const call = use.parent;
  if (given.length === 0 || call?.kind !== "call") return { start: use.start, end: use.end, text: callee };
  const end = text.indexOf("(", use.end) + 1;
  const comma = call.args.length === 0 ? "" : /\s/.test(text.charAt(end)) ? "," : ", ";
  return { start: use.start, end, text: `${callee}(${given.join(", ")}${comma}` };
}

/** With its calls to itself respelt. */
function bodyOf(node: FunctionNode, edits: Edit[], { source }: Site): Passage {
  const moved = (offset: number): number => offset + sum(edits, (edit) => (edit.end <= offset ? growth(edit) : 0));
  const verbatim = source.verbatim.map(({ start, end }) => ({ start: moved(start), end: moved(end) }));
  const edited = { ...source, text: applyEdits(source.text, edits), verbatim };
  return withoutBlankEnds(
    cut(
      edited,
      { start: node.body.header.end, end: moved(fullEnd(source, node)) },
      indentAt(source.text, node.body.start),
    ),
  );
}
