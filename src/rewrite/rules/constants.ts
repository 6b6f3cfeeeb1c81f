import { complexity } from "../../languages/syntax/complexity.ts";
import { soleWrite } from "../../languages/syntax/data-flow.ts";
import { lineStart, newlineOf } from "../../languages/syntax/lines.ts";
import type { Passage } from "../../languages/syntax/passage.ts";
import type { Expression, FunctionNode, Node } from "../../languages/syntax/tree.ts";
import { commentsIn, textOf } from "../../languages/syntax/walk.ts";
import { asWholeName } from "../../run/words.ts";
import type { PythonSite } from "../rule.ts";
import type { Edit } from "../types.ts";

const FILE_HEADER = /^#!|coding[:=]|copyright|licen[cs]e/i;

/** A private name that the file does not spell anywhere, from the first of these ideas that gives one. */
export function freeConstant(ideas: (string[] | undefined)[], { source, print }: PythonSite): string | undefined {
  return ideas
    .flatMap((words) => (words?.length ? print.constantName(words) : []))
    .find((name) => /^\p{ID_Continue}{2,40}$/u.test(name) && !asWholeName(name).test(source.text));
}

/** Puts a definition above the top-level statement that holds `user`, so that it exists before that can run. */
export function defineAbove(user: Node, definition: Passage, { source }: PythonSite): Edit {
  const { text, root } = source;
  const top = topLevel(user);
  const previous = root.statements[root.statements.indexOf(top as never) - 1];
  let start = lineStart(text, top.start);
  // The comments that touch a definition belong to it.
  for (const comment of commentsIn(source, { start: previous?.end ?? 0, end: start }).toReversed()) {
    const touches = /^\r?\n$/.test(text.slice(comment.end, start)) && lineStart(text, comment.start) === comment.start;
    if (!touches || FILE_HEADER.test(textOf(source, comment))) break;
    start = comment.start;
  }
  const newline = newlineOf(text);
  const lines = definition.map((line) => line.text).join(newline);
  const gap = previous && text.slice(previous.end, start);
  if (previous?.kind === "assign" && definition.length === 1 && gap?.trim() === "") {
    const isOneLine = !textOf(source, previous).includes("\n");
    if (isOneLine) return { start: previous.end, end: previous.end, text: newline + lines };
  }
  if (start === 0 && text.startsWith("\uFEFF")) start = 1;
  return { start, end: start, text: lines + newline.repeat(3) };
}

/** The outermost function whose body holds this node, unless it is too simple to be touched. */
export function complexHome(node: Node): FunctionNode | undefined {
  let home: FunctionNode | undefined;
  for (let at: Node = node; at.parent; at = at.parent) {
    if (at.parent.kind === "function" && at.parent.body === at) home = at.parent;
  }
  return home && complexity(home) > 2 ? home : undefined;
}

/** The module that this name stands for, if a plain import above its user is all that binds it. */
export function importedModule(node: Expression, { scopes, file }: PythonSite): string | undefined {
  if (node.kind !== "name" || scopes.hasUnknownNames) return;
  const near = scopes.bindingOf(node);
  if (near && near.scope.kind !== "module") return;
  const statement = soleWrite(file.scopes.module.bindings.get(node.name))?.parent;
  if (statement?.kind !== "import" || statement.parent !== file.source.root) return;
  if (scopes === file.scopes && statement.start > node.start) return;
  return statement.modules.find(({ module, names }) => module === node.name && names.length === 0)?.module;
}

function topLevel(node: Node): Node {
  return node.parent?.parent ? topLevel(node.parent) : node;
}
