import { habitsOf } from "../../../languages/javascript/syntax/habits.ts";
import { indentAt, lineEnd, lineStart, startsLine } from "../../../languages/syntax/lines.ts";
import { commentsAbove, cut, fullEnd, spell, standsAlone } from "../../../languages/syntax/passage.ts";
import type { Binding } from "../../../languages/syntax/scopes.ts";
import type { Assign, Block, Loop, Name, Node, Range, Variables } from "../../../languages/syntax/tree.ts";
import { commentsIn, enclosing, findAll, siblings, textOf } from "../../../languages/syntax/walk.ts";
import type { Site } from "../../rule.ts";
import type { Edit } from "../../types.ts";
import { type Home, openingNames } from "./homes.ts";

export type Moves = Map<Binding, Home[]>;

/** A declarator, with the keyword that it now has. */
interface Part {
  node: Assign;
  keyword: string;
}

/** The edits that declare each variable in its new homes, and nowhere else. */
export function redeclare(moves: Moves, site: Site): Edit[] {
  const { source, scopes } = site;
  const { text } = source;
  const { newline, stop } = habitsOf(site.file.source);
  const homes = [...moves.values()].flat();
  const homeAt = new Map<Node, Home>(homes.map((home) => [home.at, home]));
  const insert = (at: number, code: string): Edit => ({ start: at, end: at, text: code });

  function typeOf(variable: Binding | undefined): string {
    const typed = variable?.references.find(({ declares, parent }) => declares && (parent as Assign).annotation);
    return typed ? `: ${textOf(source, (typed.parent as Assign).annotation as Node)}` : "";
  }

  /** The keyword that a declarator or a loop's target now has. Empty when it only assigns. */
  function keywordOf(target: Node, old: string): string {
    const names = declaredIn(target);
    if (!names.some((name) => moves.has(scopes.bindingOf(name) as Binding))) return `${old} `;
    if (!names.every((name) => homeAt.has(name))) return "";
    return names.every((name) => homeAt.get(name)?.isConstant) ? "const " : "let ";
  }

  function restated(statement: Variables): Edit[] {
    const { declarators, keyword: old } = statement;
    const parts = declarators.map((node): Part => ({ node, keyword: keywordOf(node.targets[0] as Node, old) }));
    const [{ node: first, keyword }] = parts as [Part];
    const isKept = (part: Part): boolean => part.keyword !== "" || part.node.value !== undefined;
    const fits = (part: Part): boolean => part.keyword !== "" || !part.node.annotation;
    const isOne = parts.length === 1 || statement.parent?.kind === "loop" || parts.every(({ node }) => !node.value);
    if (isOne && parts.every((part) => part.keyword === keyword && isKept(part) && fits(part))) {
      const gap = commentsIn(source, { start: statement.start, end: first.start })[0] ?? first;
      return [{ start: statement.start, end: gap.start, text: keyword }];
    }
    const indent = indentAt(text, statement.start);
    const spelt = ({ node, keyword: own }: Part): string => {
      const rest = { start: own || !node.annotation ? node.start : node.annotation.end, end: node.end };
      const lines = cut(source, rest, indentAt(text, node.start));
      const name = rest.start === node.start ? "" : `${textOf(source, node.targets[0] as Node)} `;
      return own + name + spell(lines, indent, newline).trimStart();
    };
    if (!standsAlone(source, statement)) {
      const isSingle = statement.parent?.kind === "loop" || (statement.parent as Block).isBare;
      const code = parts
        .filter(isKept)
        .map(spelt)
        .join(isSingle ? ", " : "; ");
      return [{ start: statement.start, end: code ? (declarators.at(-1) as Node).end : statement.end, text: code }];
    }
    const end = fullEnd(source, statement);
    const lines = parts.flatMap((part, index) => {
      const remarks = (range: Range, isAbove: boolean): string[] =>
        commentsIn(source, range)
          .filter(({ start }) => start > lineEnd(text, range.start) === isAbove)
          .map((comment) => textOf(source, comment));
      const [previous, next] = [declarators[index - 1], declarators[index + 1]];
      const gap = { start: previous?.end ?? statement.start, end: part.node.start };
      const beside = remarks({ start: part.node.end, end: next?.start ?? end }, false);
      const line = [
        ...(isKept(part) ? [spelt(part) + (text[statement.end - 1] === ";" ? ";" : stop)] : []),
        ...beside,
      ].join(" ");
      const own = [...(previous ? [] : remarks(gap, false)), ...remarks(gap, true), ...(line ? [line] : [])];
      const isApart = /\n\s*\n/.test(textOf(source, gap));
      return own.map((each, row) => (isApart && row === 0 ? newline : "") + indent + each);
    });
    if (lines.length > 0) return [{ start: statement.start, end, text: lines.join(newline).trimStart() }];
    const start = lineStart(text, statement.start);
    const opensParagraph = siblings(statement).before.length === 0 || /\n[ \t]*\r?\n$/.test(text.slice(0, start));
    const blank = (opensParagraph ? /^\s*\n/ : /^\r?\n/).exec(text.slice(end))?.[0] ?? "";
    return [{ start, end: end + blank.length, text: "" }];
  }

  function retargeted(loop: Loop, target: Node): Edit {
    const start = text.lastIndexOf("var", target.start - "var".length);
    return { start: Math.max(start, loop.start), end: target.start, text: keywordOf(target, "var") };
  }

  function braces(block: Block): Edit[] {
    const below = lineStart(text, text.indexOf("\n", block.end) + 1);
    return [insert(block.header.end, " {"), insert(below, `${indentAt(text, block.header.start)}}${newline}`)];
  }

  const holders = new Set<Node>();
  const above = new Map<Node, string[]>();
  const joins: Edit[] = [];
  for (const [variable, own] of moves) {
    for (const name of variable.references) if (name.declares) holders.add(holderOf(name));
    for (const { at, scope, isConstant } of own) {
      if (at.kind !== "name") above.set(at, [...(above.get(at) ?? []), variable.name + typeOf(variable)]);
      else if (!at.declares) {
        const isFirst = scope.kind !== "loop" || openingNames(scope)[0] === at;
        const type = scope.kind === "loop" && scope.target ? "" : typeOf(variable);
        const keyword = isFirst ? (isConstant ? "const " : "let ") : "";
        joins.push({ start: at.start, end: at.end, text: keyword + at.name + type });
      }
    }
  }
  const fresh = [...above].map(([statement, names]) => {
    const code = `let ${names.join(", ")}`;
    if (!startsLine(text, statement.start)) return insert(statement.start, `${code}; `);
    const start = lineStart(
      text,
      (commentsAbove(source, statement).find((each) => text[each.start] !== "#") ?? statement).start,
    );
    return insert(start, indentAt(text, statement.start) + code + stop + newline);
  });
  const cases = new Set(homes.flatMap(({ scope }) => (scope.kind === "block" && scope.isOpen ? scope : [])));
  return [
    ...[...cases].flatMap(braces),
    ...fresh,
    ...joins,
    ...[...holders].flatMap((each) =>
      each.kind === "loop" ? retargeted(each, each.target as Node) : restated(each as Variables),
    ),
  ];
}

/** The statement, or the `for ... in` or `for ... of`, that declares this name. */
export function holderOf(name: Name): Node {
  return enclosing(name).find(({ kind }) => kind === "variables" || kind === "loop") as Node;
}

/** The names that a pattern declares, without those of the functions in its defaults. */
export function declaredIn(target: Node): Name[] {
  const home = enclosing(target).at(-1);
  return findAll(target, "name").filter(
    (name) => name.declares && name.declares !== "parameter" && enclosing(name).at(-1) === home,
  );
}
