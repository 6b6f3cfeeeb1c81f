import type { Binding } from "../../../languages/syntax/scopes.ts";
import type { Block, Name, Node, Source } from "../../../languages/syntax/tree.ts";
import { contains, enclosing, findAll, siblings, textOf, walk } from "../../../languages/syntax/walk.ts";
import { remembered } from "../../../run/remember.ts";
import { piecesOf } from "../../pieces.ts";
import type { Candidate, Rule, Site } from "../../rule.ts";
import { isBareDeclaration } from "../branches.ts";
import { homesOf, openingNames } from "./homes.ts";
import { isModule, isReachedByCycle } from "./loading.ts";
import { declaredIn, holderOf, type Moves, redeclare } from "./redeclare.ts";

/** Names that are already bound where a `var` may repeat them and a `let` may not. */
const TAKEN = /^(arguments|let|undefined|exports|module|require|__dirname|__filename)$/;

export const varToLet: Rule = {
  name: "var-to-let",
  family: "readability",
  languages: ["javascript"],
  reach: "any function",
  summary: "A function's variables are declared where they are first set, with `const` or `let`, for one block each.",
  example: {
    before: `function total(rows) {
  var i, price, sum = 0;
  for (i = 0; i < rows.length; i++) {
    price = rows[i].price;
    sum += price;
  }
  return sum;
}
`,
    after: `function total(rows) {
  let sum = 0;
  for (let i = 0; i < rows.length; i++) {
    const price = rows[i].price;
    sum += price;
  }
  return sum;
}
`,
  },
  propose: (node, site) => (node.kind === "function" ? narrowed(node.body, site) : undefined),
};

export const moduleVarToLet: Rule = {
  name: "module-var-to-let",
  family: "readability",
  languages: ["javascript"],
  reach: "file",
  summary: "The same for the top level of a module, or of the function that wraps one. A script's globals stay.",
  example: {
    before: `var path = require("path");
var count = 0;

exports.next = () => path.join("out", String(count++));
`,
    after: `const path = require("path");
let count = 0;

exports.next = () => path.join("out", String(count++));
`,
  },
  propose(node, site) {
    const { source } = site;
    if (node.kind === "function") return isInPiece(node, source) ? undefined : narrowed(node.body, site);
    if (node !== source.root || !isModule(site)) return;
    return findAll(node, "name").some(({ name }) => name === "eval") ? undefined : narrowed(source.root, site);
  },
};

const piecesIn = remembered(piecesOf);

function isInPiece(node: Node, source: Source): boolean {
  return piecesIn(source).some((piece) => contains(piece.node, node));
}

function narrowed(body: Block, site: Site): Candidate | undefined {
  const movable = movableIn(body, site);
  const closed = new Set<Node>();
  // Variables that share a header or a pattern move together, so one that stays may hold back others.
  for (;;) {
    const moves: Moves = new Map();
    for (const variable of movable) {
      const homes = homesOf(variable, (variable.within as Block | undefined) ?? body, closed, site);
      const declaration = variable.references.find(({ declares }) => declares) as Name;
      const isIdle = homes?.some(
        ({ scope, at }) => scope === declaration.parent?.parent?.parent && (at.kind !== "name" || at === declaration),
      );
      if (homes && !(declaration.declares === "let" && isIdle)) moves.set(variable, homes);
    }
    if (moves.size === 0) return;
    const declared = new Set([...moves.values()].flat().map(({ at }): Node => at));
    const mixed = [...moves.values()]
      .flat()
      .filter(({ scope }) => scope.kind === "loop" && !openingNames(scope).every((name) => declared.has(name)));
    for (const { scope } of mixed) closed.add(scope);
    if (mixed.length > 0) continue;
    const held = [...moves.keys()].filter((variable) => isHeldBack(variable, moves, declared, site));
    for (const variable of held) movable.delete(variable);
    if (held.length > 0) continue;
    const edits = redeclare(moves, site);
    return {
      why: "Each variable is now declared where it is needed, with `const` unless it changes.",
      gain: 100 * (edits.length + declared.size),
      edits,
    };
  }
}

/** The body's own `var`s, and the `let`s that start with no value. */
function movableIn(body: Block, site: Site): Set<Binding> {
  const { scopes } = site;
  const declarations: Name[] = [];
  walk(body, (node) => {
    if (node.kind === "name" && node.declares) declarations.push(node);
    if (node.kind === "function" && node.name.declares) declarations.push(node.name);
    return !/^(function|lambda|class)$/.test(node.kind);
  });
  // `catch (e) { var e = 1 }` declares one variable and sets another. A function in a block may set a `var` too.
  const isMuddled = (name: Name): boolean =>
    name.declares === "function" || (name.declares === "var" && scopes.bindingOf(name)?.within !== undefined);
  const muddled = new Set(declarations.filter(isMuddled).map(({ name }) => name));
  const isWanted = (name: Name): boolean =>
    name.declares === "var" || (name.declares === "let" && isBareDeclaration(name) && body.parent !== undefined);
  const variables = new Set(declarations.filter(isWanted).flatMap((name) => scopes.bindingOf(name) ?? []));
  return new Set([...variables].filter((each) => !muddled.has(each.name) && isMovable(each, body, site)));
}

function isMovable({ name, references, within }: Binding, body: Block, site: Site): boolean {
  const { source, language } = site;
  if (TAKEN.test(name) || (within && within.kind !== "block")) return false;
  if (!body.parent && isReachedByCycle(references, site)) return false;
  // A type can mention a variable, and types are not in the tree.
  const queries = language.isTyped ? textOf(source, body).split(`typeof ${name}`).length - 1 : 0;
  if (queries > references.filter(({ start }) => source.text.endsWith("typeof ", start)).length) return false;
  return references.every((each, index) => {
    if (!contains(body, each) || each.use === "delete") return false;
    // Under `with`, or in a namespace, the name may mean something else.
    if (enclosing(each).some((node) => node.kind === "with" && node.head.length > 0)) return false;
    if (!each.declares) return true;
    if (each.declares !== "var" && (each.declares !== "let" || index > 0)) return false;
    return source.text[each.end] !== "!" && isPlain(holderOf(each), site);
  });
}

/** Not exported or ambient, and safe to take out from between its neighbours. */
function isPlain(holder: Node, { source }: Site): boolean {
  if (holder.kind !== "variables") return true;
  const [next] = siblings(holder).after;
  const isNeeded = holder.parent?.kind === "block" ? holder.parent.isBare : true;
  const isWedge = isNeeded || (next !== undefined && /["'`([/+<-]/.test(source.text.charAt(next.start)));
  return source.text.startsWith(holder.keyword, holder.start) && !(isWedge && !holder.declarators.at(-1)?.value);
}

function isHeldBack(variable: Binding, moves: Moves, declared: Set<Node>, { scopes }: Site): boolean {
  const isMoved = (name: Name): boolean => moves.has(scopes.bindingOf(name) as Binding);
  return variable.references.some((name) => {
    if (!name.declares) return false;
    const holder = holderOf(name);
    const targets = holder.kind === "variables" ? holder.declarators.flatMap((each) => each.targets) : [];
    const own = targets.find((each) => contains(each, name)) ?? (holder.kind === "loop" && holder.target);
    if (own && own !== name && !declaredIn(own).every((each) => declared.has(each))) return true;
    const cannotSplit = holder.parent?.kind !== "block" || holder.parent.isBare;
    return cannotSplit && !targets.flatMap(declaredIn).every(isMoved);
  });
}
