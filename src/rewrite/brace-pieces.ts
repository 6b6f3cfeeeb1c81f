import type { FunctionNode, Node, Range, Source } from "../languages/syntax/tree.ts";
import { findAll, functionsIn, textOf, walk } from "../languages/syntax/walk.ts";
import { wordsIn } from "../run/words.ts";
import type { Piece } from "./segments.ts";

/**
 * The pieces of a text in which functions lie inside objects, assignments and the function that wraps a module.
 * The functions in `opened` are cut up like such a wrapper.
 */
export function bracePieces(source: Source, opened: ReadonlySet<string>): Piece[] {
  const scopes = new Map<Node, string>(functionsIn(source.root).map(({ scope, node }) => [node, scope]));
  const pieces: Piece[] = [];
  const isWhole = (node: FunctionNode): boolean => !opened.has(scopes.get(node) ?? "") && !wrapsModule(node);

  function add(range: Range, key: string, extra: Partial<Piece>): Piece {
    const uses = wordsIn(textOf(source, range));
    const piece = { start: range.start, end: range.end, key, at: range.start, defines: [], uses, ...extra };
    pieces.push(piece);
    return piece;
  }

  function visit(node: Node, owner?: Piece): void {
    const { defines, functions, groups } = survey(source, node, isWhole);
    const key = `${owner?.key ?? ""}/${labelOf(source, node, defines)}`;
    const [first] = functions;
    if (first && groups.length === 0) {
      const parameters = first.parameters.map(({ name }) => name.name).join();
      const scope = scopes.get(first);
      const own = first.name.name.split(".").at(-1) || [];
      add(node, `function ${scope}`, { scope, parameters, defines: defines.concat(own), owner });
      return;
    }
    let opening: Piece | undefined;
    for (const [index, group] of groups.entries()) {
      const end = group.kind === "block" ? group.header.end : group.start + 1;
      const start = index === 0 ? node.start : end - 1;
      const header = add({ start, end }, `${key} ${index}`, opening ? { owner: opening } : { defines, owner });
      opening ??= header;
      for (const member of group.children) visit(member, header);
    }
    if (opening) add({ start: node.end - 1, end: node.end }, `${key} end`, { owner: opening });
    else add(node, key, { defines, owner });
  }

  for (const statement of source.root.statements) visit(statement);
  return pieces;
}

/** What a statement holds, short of the insides of its functions: names, whole functions, and groups of functions. */
function survey(
  source: Source,
  statement: Node,
  isWhole: (node: FunctionNode) => boolean,
): { defines: string[]; functions: FunctionNode[]; groups: Node[] } {
  const type = /^(?:export\s+)?(?:type|interface)\s+([\p{ID_Continue}$]+)/u.exec(textOf(source, statement))?.[1];
  const found: ReturnType<typeof survey> = { defines: type ? [type] : [], functions: [], groups: [] };
  walk(statement, (node) => {
    if (node.kind === "name" && node.use !== "read") found.defines.push(node.name);
    if (node.kind === "lambda") return false;
    if (node.kind === "function" && isWhole(node)) {
      found.functions.push(node);
      return false;
    }
    const isGroup = (node.kind === "block" || node.kind === "collection") && functionsIn(node).length > 0;
    if (isGroup) found.groups.push(node);
    return !isGroup;
  });
  found.groups.sort((one, other) => one.start - other.start);
  return found;
}

/** A function without a name, or one that is called at once, which is there to hold named ones. */
function wrapsModule(node: FunctionNode): boolean {
  let outer = node.parent;
  while (outer?.kind === "expression" || outer?.kind === "group" || outer?.kind === "member") outer = outer.parent;
  const holdsNamed = findAll(node.body, "function").some(({ name }) => name.name !== "");
  return holdsNamed && (node.name.name === "" || outer?.kind === "call");
}

/** What stays the same when the statement is edited. */
function labelOf(source: Source, node: Node, defines: string[]): string {
  const text = textOf(source, node);
  const required = /^(?:const|let|var)\b[^=]*=\s*require\(["'](.*?)["']\)/.exec(text)?.[1];
  const module = node.kind === "import" ? node.modules.map((each) => each.module).join() : required;
  if (module !== undefined) return `import ${module}`;
  if (node.kind === "assign") return `assign ${node.targets.map((target) => textOf(source, target)).join()}`;
  if (node.kind === "keyword") return `property ${node.name}`;
  return node.kind === "evaluate" || defines.length === 0
    ? (text.split("\n", 1)[0] ?? "")
    : `declare ${defines.join()}`;
}
