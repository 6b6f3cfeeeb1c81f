import type {
  Assign,
  Block,
  Case,
  Expression,
  Handler,
  If,
  Jump,
  Loop,
  Name,
  Node,
  Range,
  Statement,
} from "../../syntax/tree.ts";
import { firstFrom } from "../../syntax/walk.ts";
import { child, type Es, list } from "../probing/estree.ts";
import { blockOf } from "./blocks.ts";
import { classOf, definitionOf, functionOf } from "./definitions.ts";
import { expression, name, pattern } from "./expressions.ts";

const JUMPS: Record<string, Jump["form"]> = {
  ReturnStatement: "return",
  ThrowStatement: "raise",
  BreakStatement: "break",
  ContinueStatement: "continue",
};

/** Turns the statements of an ESTree into the shared tree. */
export class Lowering {
  readonly verbatim: Range[] = [];

  constructor(
    readonly text: string,
    private readonly comments: Range[],
  ) {}

  statements(nodes: Es[]): Statement[] {
    const lowered: Statement[] = [];
    let guard: number | undefined;
    for (const [index, node] of nodes.entries()) {
      // Code without semicolons writes `;[a, b] = pair`. That one belongs to the line that it opens.
      const guardsNext = nodes[index + 1]?.start === node.end && this.text[node.end - 1] === ";";
      const lineBreak = guardsNext ? /\n[ \t]*;$/.test(this.text.slice(Math.max(0, node.end - 200), node.end)) : false;
      if (node.type !== "EmptyStatement") {
        const statement = this.statement(node);
        statement.start = guard ?? statement.start;
        if (lineBreak) endAt(statement, this.codeBefore(node.end - 1));
        lowered.push(statement);
      }
      guard = lineBreak || (guardsNext && node.type === "EmptyStatement") ? node.end - 1 : undefined;
    }
    return lowered;
  }

  /** The body of a construct that starts at `opening`, with braces or without. */
  block(node: Es, opening: number): Block {
    if (!/^(BlockStatement|TSModuleBlock)$/.test(node.type)) {
      const header = { start: opening, end: this.codeBefore(node.start) };
      return blockOf(header, this.statements([node]), { close: node.end, isBare: true });
    }
    const header = { start: opening, end: node.start + 1 };
    return blockOf(header, this.statements(list(node, "body")), { close: node.end });
  }

  /** The way back from an expression to the statements inside it. */
  definition(node: Es, label?: string): Expression {
    return definitionOf(node, this, label);
  }

  /** Where the code before `offset` ends, without spaces and comments. */
  codeBefore(offset: number): number {
    let at = offset;
    while (at > 0 && this.text.charAt(at - 1) <= " ") at--;
    const comment = this.comments[firstFrom(this.comments, at) - 1];
    return comment && comment.end >= at ? this.codeBefore(comment.start) : at;
  }

  private statement(node: Es): Statement {
    const { start, end } = node;
    const part = (field: string): Es => child(node, field) as Es;
    const form = JUMPS[node.type];
    if (form) {
      const value = node.argument ? expression(part("argument"), this) : undefined;
      return { kind: "jump", start, end, form, value, label: child(node, "label")?.name, children: present(value) };
    }
    switch (node.type) {
      case "ExpressionStatement":
        return this.effect(part("expression"), node);
      case "VariableDeclaration":
        return this.variables(node);
      case "IfStatement":
        return this.branch(node);
      case "ForStatement":
      case "ForInStatement":
      case "ForOfStatement":
      case "WhileStatement":
      case "DoWhileStatement":
        return this.loop(node);
      case "TryStatement":
        return this.attempt(node);
      case "SwitchStatement": {
        const head = [expression(part("discriminant"), this)];
        const cases = list(node, "cases").map((each) => this.switchCase(each));
        return { kind: "match", start, end, head, cases, fallsThrough: true, children: [...head, ...cases] };
      }
      case "LabeledStatement": {
        const [inner, label] = [this.statement(part("body")), part("label").name];
        if (inner.kind === "loop" && !inner.label) return { ...inner, start, label };
        const body = blockOf({ start, end: part("label").end }, [inner], { close: end, isBare: true });
        return { kind: "with", start, end, head: [], body, label, children: [body] };
      }
      case "BlockStatement":
        return nested(node, [], this.block(node, start));
      case "WithStatement":
        return nested(node, [expression(part("object"), this)], this.block(part("body"), start));
      case "TSModuleDeclaration":
        return node.body && !node.declare
          ? nested(node, this.declared(part("id")), this.block(part("body"), start))
          : { kind: "statement", start, end, children: [] };
      case "FunctionDeclaration":
        return functionOf(node, this, { form: "declaration" });
      case "ClassDeclaration":
        return classOf(node, this);
      case "ImportDeclaration":
      case "ExportAllDeclaration":
      case "ExportNamedDeclaration":
      case "ExportDefaultDeclaration":
        return this.linkage(node);
      case "TSEnumDeclaration":
      case "TSImportEqualsDeclaration":
      case "TSDeclareFunction":
        return { kind: "statement", start, end, children: this.declared(child(node, "id")) };
      case "TSExportAssignment":
        return { kind: "statement", start, end, children: [expression(part("expression"), this)] };
      default:
        return { kind: "statement", start, end, children: [] };
    }
  }

  private declared(id: Es | undefined): Name[] {
    return id?.type === "Identifier" ? [name(id, "write", "let")] : [];
  }

  private effect(node: Es, { start, end }: Range): Statement {
    const value = expression(node, this);
    if (value.kind !== "bind" || /^(&&|\|\||\?\?)=$/.test(node.operator ?? ""))
      return { kind: "evaluate", start, end, value, children: [value] };
    const [first, second] = value.children as [Expression, Expression?];
    const isValueFirst = second !== undefined && second.start < first.start;
    const [target, given] = isValueFirst ? [second, first] : [first, second];
    const { children } = value;
    return { kind: "assign", start, end, targets: [target], operator: node.operator ?? "=", value: given, children };
  }

  private variables(node: Es): Statement {
    const keyword = node.kind === "var" || node.kind === "let" || node.kind === "const" ? node.kind : "using";
    const declarators = list(node, "declarations").map((each): Assign => {
      const id = child(each, "id") as Es;
      const value = each.init ? expression(each.init as Es, this, id.name) : undefined;
      // `let x` starts afresh each time that it runs, but `var x` does nothing.
      const target = pattern(id, this, value || keyword !== "var" ? "write" : "declare", keyword);
      const type = child(id, "typeAnnotation", "typeAnnotation");
      const annotation: Expression | undefined = type && { kind: "expression", ...rangeOf(type), children: [] };
      const children = present(value, target, annotation);
      return { kind: "assign", ...rangeOf(each), targets: [target], operator: "=", value, annotation, children };
    });
    return { kind: "variables", ...rangeOf(node), keyword, declarators, children: declarators };
  }

  private branch(node: Es): If {
    const test = expression(child(node, "test") as Es, this);
    const body = this.block(child(node, "consequent") as Es, node.start);
    const alternate = child(node, "alternate");
    const otherwise =
      alternate?.type === "IfStatement"
        ? this.branch(alternate)
        : alternate && this.block(alternate, this.codeBefore(alternate.start) - "else".length);
    return { kind: "if", ...rangeOf(node), test, body, otherwise, children: present(test, body, otherwise) };
  }

  private loop(node: Es): Loop {
    const [left, start, update] = [child(node, "left"), child(node, "init"), child(node, "update")];
    const body = this.block(child(node, "body") as Es, node.start);
    const test = child(node, "right") ?? child(node, "test");
    const at = body.header.end;
    const head: Expression = test
      ? expression(test, this)
      : { kind: "literal", start: at, end: at, type: "bool", text: "true", children: [] };
    const shared = { kind: "loop", ...rangeOf(node), head, body, isAsync: node.await === true } as const;
    if (left) {
      const declarator = list(left, "declarations")[0];
      const keyword = left.kind === "var" || left.kind === "let" || left.kind === "const" ? left.kind : "using";
      const target = pattern(child(declarator, "id") ?? left, this, "write", declarator && keyword);
      return {
        ...shared,
        target,
        form: node.type === "ForInStatement" ? "keys" : undefined,
        children: [head, target, body],
      };
    }
    if (node.type === "DoWhileStatement") return { ...shared, form: "do", children: [body, head] };
    const init = start && (start.type === "VariableDeclaration" ? this.variables(start) : this.effect(start, start));
    const step = update && this.effect(update, update);
    const form = node.type === "ForStatement" ? "counted" : undefined;
    return { ...shared, form, init, step, children: present(init, head, body, step) };
  }

  private attempt(node: Es): Statement {
    const [clause, finalizer] = [child(node, "handler"), child(node, "finalizer")];
    const body = this.block(child(node, "block") as Es, node.start);
    const handlers = (clause ? [clause] : []).map((each): Handler => {
      const head = each.param ? [pattern(each.param as Es, this, "write", "let")] : [];
      const own = this.block(child(each, "body") as Es, each.start);
      return { kind: "handler", ...rangeOf(each), head, body: own, isGroup: false, children: [...head, own] };
    });
    const cleanup = finalizer && this.block(finalizer, this.codeBefore(finalizer.start) - "finally".length);
    return { kind: "try", ...rangeOf(node), body, handlers, cleanup, children: present(body, ...handlers, cleanup) };
  }

  private switchCase(node: Es): Case {
    const head = node.test ? [expression(node.test as Es, this)] : [];
    const inside = list(node, "consequent");
    const [first] = inside;
    const header = { start: node.start, end: first ? this.codeBefore(first.start) : node.end };
    const body =
      first?.type === "BlockStatement" && inside.length === 1
        ? this.block(first, node.start)
        : blockOf(header, this.statements(inside), { isOpen: true });
    return { kind: "case", ...rangeOf(node), head, body, matchesAll: !node.test, children: [...head, body] };
  }

  private linkage(node: Es): Statement {
    const { start, end } = node;
    const inner = child(node, "declaration");
    if (inner && /Declar/.test(inner.type)) {
      // A decorator may stand before `export`.
      return { ...this.statement(inner), start: Math.min(start, inner.start), end };
    }
    if (inner) return { kind: "statement", start, end, children: [expression(inner, this, "default")] };
    const specifiers = list(node, "specifiers");
    const from = child(node, "source");
    const isImport = node.type === "ImportDeclaration";
    const children = specifiers.flatMap((each) => {
      const local = child(each, "local") as Es;
      const isType = node.exportKind === "type" || each.exportKind === "type";
      return isImport ? name(local, "write", "const") : from || isType ? [] : name(local, "read");
    });
    if (!from) return { kind: "statement", start, end, children };
    const names = specifiers.flatMap((each) =>
      each.type === "ImportDefaultSpecifier" ? "default" : (child(each, isImport ? "imported" : "local")?.name ?? []),
    );
    return { kind: "import", start, end, modules: [{ module: String(from.value), level: 0, names }], children };
  }
}

function rangeOf({ start, end }: Range): Range {
  return { start, end };
}

function nested(node: Es, head: Expression[], body: Block): Statement {
  return { kind: "with", ...rangeOf(node), head, body, children: [...head, body] };
}

function present(...nodes: (Node | undefined)[]): Node[] {
  return nodes.filter((node) => node !== undefined);
}

/** Takes the end off a statement, and off the bodies that end with it. */
function endAt(node: Node, end: number): void {
  node.end = Math.min(node.end, end);
  if (node.kind === "block" && node.close) node.close = Math.min(node.close, end);
  for (const inner of node.children) if (inner.end > end) endAt(inner, end);
}
