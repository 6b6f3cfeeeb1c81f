import { lineEnd } from "../languages/syntax/lines.ts";
import { fullEnd } from "../languages/syntax/passage.ts";
import type { Node, Range, Source } from "../languages/syntax/tree.ts";
import { findAll, functionsIn, some, textOf, walk } from "../languages/syntax/walk.ts";
import { bracePieces } from "./brace-pieces.ts";

/** A function, a statement outside any, or a header. */
export interface Piece extends Range {
  /** Equal for the two versions of one thing. */
  key: string;
  /** Set for a function. */
  scope?: string;
  /** Where its code starts. */
  at: number;
  parameters?: string;
  defines: string[];
  uses: Set<string>;
  /** The header that it stands under. */
  owner?: Piece;
}

/** A piece as whole lines, with the comments and blank lines above it. */
export interface Segment extends Piece {
  text: string;
  owner?: Segment;
}

/** Cuts a text into segments, which joined are the text. Where nested functions have names of their own, those in `opened` are cut too. */
export function segments(source: Source, opened: ReadonlySet<string> = new Set()): Segment[] {
  const { text } = source;
  const rest = { start: text.length, end: text.length, key: "end", defines: [], uses: new Set<string>() };
  const found: Segment[] = [];
  const holders = new Map<Piece | undefined, Segment | undefined>();
  const add = (piece: Piece): void => {
    const start = found.at(-1)?.end ?? 0;
    const end = text.indexOf("\n", piece.end) + 1 || text.length;
    if (end > start)
      found.push({ ...piece, start, end, text: text.slice(start, end), owner: holders.get(piece.owner) });
    holders.set(piece, found.at(-1));
  };
  for (const piece of source.hasBraces ? bracePieces(source, opened) : indentedPieces(source)) add(piece);
  add({ ...rest, at: found.at(-1)?.end ?? 0 });
  return found;
}

function indentedPieces(source: Source): Piece[] {
  const scopes = new Map<Node, string>(functionsIn(source.root).map(({ scope, node }) => [node, scope]));
  const pieces: Piece[] = [];

  function add(range: Range, key: string, nodes: Node[], extra: Partial<Piece>): Piece {
    const piece = { ...range, key, at: range.start, defines: [], uses: mentions(nodes), ...extra };
    pieces.push(piece);
    return piece;
  }

  function visit(node: Node, owner?: Piece): void {
    const [range, within] = [{ start: node.start, end: fullEnd(source, node) }, owner?.key ?? ""];
    if (node.kind === "function") {
      const parameters = node.parameters.map(({ name }) => name.name).join();
      const scope = scopes.get(node);
      add(range, `function ${scope}`, [node], {
        scope,
        parameters,
        defines: [node.name.name],
        owner,
        at: node.body.header.start,
      });
    } else if (!some(node, ({ kind }) => kind === "function")) {
      const defines = findAll(node, "name").flatMap(({ name, use }) => (use === "read" ? [] : name));
      const label = node.kind === "import" ? node.modules.map(({ module }) => module).join() : defines.join();
      add(range, `${within}/${node.kind} ${label || textOf(source, node)}`, [node], { defines, owner });
    } else {
      walk(node, (block) => {
        if (block.kind !== "block") return true;
        const defines = node.kind === "class" ? [node.name.name] : [];
        const head =
          block.parent?.children.filter((child) => child.end <= block.header.end && child.kind !== "block") ?? [];
        const header = { start: block.header.start, end: lineEnd(source.text, block.header.end) };
        const opened = add(header, `${within}/${defines[0] ?? textOf(source, block.header)}`, head, { defines, owner });
        for (const statement of block.statements) visit(statement, opened);
        return false;
      });
    }
  }

  for (const statement of source.root.statements) visit(statement);
  return pieces;
}

function mentions(nodes: Node[]): Set<string> {
  const names = new Set<string>();
  for (const root of nodes) {
    walk(root, (node) => {
      if (node.kind === "member" || (node.kind === "name" && node.use !== "write")) names.add(node.name);
    });
  }
  return names;
}
