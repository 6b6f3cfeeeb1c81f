import type { Outline, Statement } from "../../probing/specimen.ts";
import {
  childrenOf,
  descendants,
  docstringOf,
  dottedName,
  isFunction,
  isPrivate,
  type Py,
} from "../../probing/usage/tree.ts";
import type { Opened } from "./answers.ts";
import { isOpenToCallers } from "./used-elsewhere.ts";

const BLOCKS: ReadonlySet<string> = new Set(["body", "orelse", "finalbody"]);
const NOT_BEHAVIOUR: ReadonlySet<string> = new Set([
  "line",
  "column",
  "firstLine",
  "annotation",
  "returns",
  "type_params",
  "simple",
  "ctx",
]);
const LEAVES: ReadonlySet<string> = new Set(["Return", "Raise", "Continue", "Break"]);
const DETAILS = /"(op|literal|kind)":("(?:[^"\\]|\\.)*"|[^,}]*)|"ops":\[[^\]]*\]/g;

interface Place {
  scope: string;
  /** The classes around it, as a prefix. */
  owner: string;
  /** Which block of which kind of statement it stands in. */
  branch: string;
  depth: number;
  dead: boolean;
}

/** A module's statements in a form that can be compared between versions, and the points that belong to each. */
export function outline({ tree, points = [] }: Opened, usedElsewhere: ReadonlySet<string>): Outline {
  if (!tree) return { statements: [], points: [] };
  const statements: Statement[] = [];
  const indexAt = new Map<string, number>();
  const impossible = new Set<string>();
  const unused = unusedPrivateFunctions(tree, usedElsewhere);

  const addBlock = (block: Py[], place: Place): void => {
    let dead = place.dead;
    for (const node of block) {
      if (node.type === "Expr" && node.value?.type === "Constant") continue;
      indexAt.set(`${node.line}:${node.column}`, statements.length);
      statements.push(statementOf(node, { ...place, dead }));
      if (node.type === "If" && neverRuns(node, "If")) impossible.add(`${statements.length - 1} true`);
      for (const [branch, inner] of blocksOf(node)) {
        const unreachable = dead || neverRuns(node, branch) || (!place.scope && unused.has(node));
        addBlock(inner, { ...placeInside(node, place), branch, dead: unreachable });
      }
      dead ||= LEAVES.has(node.type);
    }
  };
  addBlock(tree.body ?? [], { scope: "", owner: "", branch: "", depth: 0, dead: false });
  return {
    statements,
    points: points.map(([kind, line, ...start]) => {
      const statement = indexAt.get(start.join(":"));
      if (statement === undefined) return { kind: "hint", line, statement: -1 };
      return { kind: impossible.has(`${statement} ${kind}`) ? "hint" : kind, line, statement };
    }),
  };
}

function statementOf(node: Py, place: Place): Statement {
  const signature = `${place.branch} ${signatureOf(node)}`;
  const parts = headerNodes(node);
  return {
    line: node.line ?? 0,
    scope: place.scope,
    signature,
    skeleton: signature.replace(DETAILS, ""),
    depth: place.depth,
    reads: [...new Set(parts.flatMap((part) => (part.ctx === "Load" ? (part.id ?? part.attr ?? []) : [])))],
    binds: !place.scope || isObjectConstant(node, place) ? bindingsOf(node, parts, signature) : {},
    target: targetOf(node),
    ...(isFunction(node) && { defines: place.scope || place.owner + node.name }),
    dead: place.dead,
  };
}

function targetOf({ type, targets, target, value }: Py): string | undefined {
  const pathOf = (node: Py | undefined): string =>
    node?.type === "Call"
      ? pathOf(node.func)
      : node?.value
        ? `${pathOf(node.value)}.${node.attr ?? ""}`
        : (node?.id ?? "");
  if (type === "Expr") return value?.type === "Call" ? `${pathOf(value)}()` : undefined;
  return pathOf(targets?.[0] ?? target) || undefined;
}

function signatureOf(node: Py): string {
  // Adding an annotation turns one kind of assignment into the other.
  const plain =
    node.type === "AnnAssign" && node.value ? { targets: [node.target], value: node.value, type: "Assign" } : node;
  // `singledispatch` picks a function by its annotation.
  const dispatches = node.decorator_list?.some(({ attr }) => attr === "register");
  const isLeftOut = (field: string): boolean =>
    BLOCKS.has(field) || (NOT_BEHAVIOUR.has(field) && !(dispatches && field === "annotation"));
  // Even a `yield` that never runs makes a generator.
  const yields = isFunction(node) && descendants(node).some(({ type }) => type.startsWith("Yield"));
  return JSON.stringify(plain, (field, value: unknown) => (isLeftOut(field) ? undefined : value)) + (yields ? "*" : "");
}

/** `self._limit = 10` in a constructor is as much a constant as one at the top of the file. */
function isObjectConstant({ targets, target, value }: Py, { scope }: Place): boolean {
  if (!scope.endsWith(".__init__") || (targets?.[0] ?? target)?.value?.id !== "self" || !value) return false;
  const parts = descendants(value);
  return parts.some(({ type }) => type === "Constant") && parts.every(({ id }) => id === undefined || id === "re");
}

/** The statement's own expressions, without the statements inside it. */
function headerNodes(node: Py): Py[] {
  const found = [node];
  for (const part of found) {
    const { annotation: _, ...rest } = part;
    found.push(...childrenOf(rest).filter((child) => child.line === undefined || child.type === "Lambda"));
  }
  return found;
}

function bindingsOf(node: Py, parts: Py[], signature: string): Record<string, string> {
  if (node.names) {
    const source = `${".".repeat(node.level ?? 0)}${node.module ?? ""}`;
    return Object.fromEntries(
      node.names.map(({ name = "", asname }) => [asname ?? name.replace(/\..*/, ""), `${source} ${name}`]),
    );
  }
  if (node.type === "ClassDef")
    return { [node.name ?? ""]: signatureOf({ ...node, bases: node.bases?.filter(({ id }) => id !== "object") }) };
  if (node.body) return {};
  // `TABLE[key] = value` and `TABLE.update(...)` change what the name stands for just as much.
  const targets = node.type === "Expr" ? [node.value?.func?.value] : (node.targets ?? [node.target]);
  const changed = targets.flatMap((target) => (target ? descendants(target) : []));
  const names = parts.filter((part) => changed.includes(part)).flatMap((part) => part.id ?? part.attr ?? []);
  return Object.fromEntries(names.filter((name) => name !== "self").map((name) => [name, signature]));
}

function blocksOf(node: Py): [branch: string, block: Py[]][] {
  const clauses = [...(node.handlers ?? []), ...(node.cases ?? [])];
  return [
    [node.type.replace("Async", ""), node.body ?? []],
    ...clauses.map((clause): [string, Py[]] => [signatureOf(clause), clause.body ?? []]),
    ["else", node.orelse ?? []],
    ["finally", node.finalbody ?? []],
  ];
}

function placeInside(node: Py, place: Place): Place {
  if (place.scope) return { ...place, depth: place.depth + 1 };
  if (isFunction(node)) return { ...place, scope: place.owner + node.name, depth: 0 };
  return {
    ...place,
    owner: node.type === "ClassDef" ? `${place.owner}${node.name}.` : place.owner,
    depth: place.depth + 1,
  };
}

function neverRuns(node: Py, branch: string): boolean {
  if (isFunction(node)) return isDeclarationOnly(node);
  if (node.type !== "If" && node.type !== "While") return false;
  if (node.test?.type === "Constant") return Boolean(node.test.literal) === (branch === "else");
  return branch === "If" && /(^|\.)TYPE_CHECKING$/.test(dottedName(node.test) ?? "");
}

/** An overload, an abstract method or a member of a protocol, with nothing in it. */
function isDeclarationOnly(node: Py): boolean {
  const rest = (node.body ?? []).slice(docstringOf(node) === undefined ? 0 : 1);
  const declared = node.decorator_list?.some((decorator) =>
    /overload$|abstractmethod$/.test(dottedName(decorator) ?? ""),
  );
  return Boolean(declared) && rest.every((statement) => statement.type === "Pass" || statement.type === "Raise");
}

function unusedPrivateFunctions(tree: Py, usedElsewhere: ReadonlySet<string>): Set<Py> {
  const nodes = descendants(tree);
  const mentioned = new Set(nodes.map((node) => node.id ?? node.attr ?? node.literal));
  // `getattr(self, "_on_" + event)` can reach a name that is written nowhere.
  if (["getattr", "globals", "vars", "eval", "__dict__"].some((name) => mentioned.has(name))) return new Set();
  // A base class from elsewhere may call a private method.
  const hooks = new Set(nodes.flatMap((node) => (node.bases?.length ? (node.body ?? []) : [])));
  const isUnused = (node: Py, name = node.name ?? ""): boolean => {
    const isHidden = isPrivate(name) || (tree.body?.includes(node) && !name.startsWith("__"));
    return Boolean(isHidden) && !mentioned.has(name) && !isOpenToCallers(name, usedElsewhere);
  };
  return new Set(
    nodes.filter((node) => isFunction(node) && !node.decorator_list?.length && !hooks.has(node) && isUnused(node)),
  );
}
