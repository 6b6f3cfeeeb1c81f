import { changes, soleWrite } from "../../languages/syntax/data-flow.ts";
import type { Passage } from "../../languages/syntax/passage.ts";
import type { Call, Expression, Node, Statement } from "../../languages/syntax/tree.ts";
import { enclosing, findAll, only, textOf } from "../../languages/syntax/walk.ts";
import type { PythonRule, PythonSite } from "../rule.ts";
import { isFrameInspected } from "./branches.ts";
import { asSelection, fallThrough, type Selection } from "./selection.ts";

export const ifChainToDispatch: PythonRule = {
  name: "if-chain-to-dispatch",
  family: "patterns",
  summary: "A chain of tests that picks a function to call becomes a table of handlers.",
  reach: "file",
  example: {
    before: `def start(job): ...
def stop(job): ...
def pause(job): ...
def run(word, job):
    command = str(word)
    if command == "start":
        start(job)
    elif command == "stop":
        stop(job)
    elif command == "pause":
        pause(job)
`,
    after: `def start(job): ...
def stop(job): ...
def pause(job): ...
def run(word, job):
    command = str(word)
    handlers = {
        "start": start,
        "stop": stop,
        "pause": pause,
    }
    if command in handlers:
        handlers[command](job)
`,
  },
  propose(node, site) {
    const selection = node.kind === "if" && asSelection(node, site);
    if (!selection) return;
    const around = enclosing(node);
    const home = around.at(-1) as Node;
    // The table is built at each use, so that a patched or overridden handler is still the one called.
    if (around.some(({ kind }) => kind === "loop") || isFrameInspected(node, site)) return;
    if (findAll(home, "name").some(({ name }) => /^handlers?$/.test(name))) return;
    const calls = selection.rows.flatMap(({ value }) => (isHandlerCall(value, home, site) ? value : []));
    const args = only([...new Set(calls.map((call) => argumentsOf(call, site)))]);
    if (calls.length < selection.rows.length || !args || args.includes("\n")) return;
    const use = dispatch(selection, args, home, site);
    if (!use) return;
    const entries = selection.rows.flatMap(({ keys }, index) =>
      keys.map((key): [string, string] => [
        textOf(site.source, key),
        textOf(site.source, (calls[index] as Call).callee),
      ]),
    );
    return {
      why: `Each branch made the same call of another function, so \`${selection.subject.name}\` now picks it from a table.`,
      edits: [site.print.replace(node, use.end, [...site.print.table("handlers", entries), ...use.passage])],
    };
  },
};

function dispatch(
  selection: Selection,
  args: string,
  home: Node,
  site: PythonSite,
): { passage: Passage; end: Statement } | undefined {
  const { print, source } = site;
  const { subject, isHashable, lead, returns, otherwise, last } = selection;
  const entry = `handlers[${subject.name}]`;
  const [pick, call] = [print.assignment(["handler"], entry), [{ text: `${lead}handler${args}` }]];
  const fallback = fallThrough(selection, site);
  if (fallback && isHandlerCall(fallback.value, home, site) && argumentsOf(fallback.value, site) === args) {
    const usual = textOf(source, fallback.value.callee);
    const picking = isHashable
      ? print.assignment(["handler"], print.entryOr("handlers", subject, usual))
      : print.attemptLookup(pick, print.assignment(["handler"], usual));
    return { passage: [...picking, ...call], end: fallback.end };
  }
  const rest = otherwise ? print.contents(otherwise) : [];
  const needsElse = otherwise && !returns;
  if (!isHashable)
    return needsElse ? undefined : { passage: [...print.attemptLookup(pick, [], call), ...rest], end: last };
  const branch = print.branch(`${subject.name} in handlers`, [{ text: lead + entry + args }]);
  return { passage: [...branch, ...(needsElse ? print.otherwise(rest) : rest)], end: last };
}

function argumentsOf(call: Call, { source }: PythonSite): string {
  return source.text.slice(call.callee.end, call.end);
}

/** The table names every handler, so each must be sure to exist: a plain method, or a function defined in time. */
function isHandlerCall(node: Expression, home: Node, { scopes, source }: PythonSite): node is Call {
  if (node.kind !== "call" || home.kind !== "function") return false;
  const { callee } = node;
  if (callee.kind === "name") {
    const definition = soleWrite(scopes.bindingOf(callee))?.parent;
    if (definition?.kind !== "function" || definition.parent !== source.root) return false;
    // The home's own decorator, or the block around it, may call it at once.
    const between = source.root.statements.filter(({ start, end }) => end > home.start && start < definition.start);
    return between.every(
      (each) =>
        (each.kind === "function" || (each.kind === "class" && each.start < home.start)) &&
        each.start === each.body.header.start,
    );
  }
  const [holder, receiver] = [home.parent, home.parameters[0]?.name];
  if (callee.kind !== "member" || callee.object.kind !== "name" || callee.object.name !== "self") return false;
  if (holder?.kind !== "block" || holder.parent?.kind !== "class" || receiver?.name !== "self") return false;
  if (scopes.bindingOf(receiver)?.references.filter(changes).length !== 1) return false;
  return holder.statements.some(
    (each) => each.kind === "function" && each.name.name === callee.name && each.start === each.body.header.start,
  );
}
