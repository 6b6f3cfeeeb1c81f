/** A node of the interpreter's own `ast`, as the probe sends it. */
export interface Py {
  type: string;
  line?: number;
  column?: number;
  /** Where a definition's decorators start. */
  firstLine?: number;
  id?: string;
  name?: string;
  asname?: string;
  attr?: string;
  arg?: string;
  module?: string;
  level?: number;
  op?: string;
  ops?: string[];
  ctx?: string;
  /** Of a constant: the name of its Python type. */
  kind?: string;
  literal?: string | number | boolean;
  identifiers?: string[];
  /** Of a dictionary whose entries are attributes too: what their names start with as such. */
  attributePrefix?: string;
  value?: Py;
  target?: Py;
  iter?: Py;
  test?: Py;
  left?: Py;
  right?: Py;
  operand?: Py;
  func?: Py;
  slice?: Py;
  lower?: Py;
  upper?: Py;
  step?: Py;
  elt?: Py;
  key?: Py;
  exc?: Py;
  catches?: Py;
  subject?: Py;
  pattern?: Py;
  cls?: Py;
  annotation?: Py;
  format_spec?: Py;
  context_expr?: Py;
  optional_vars?: Py;
  parameters?: Py;
  vararg?: Py;
  kwarg?: Py;
  body?: Py[];
  orelse?: Py[];
  finalbody?: Py[];
  handlers?: Py[];
  cases?: Py[];
  patterns?: Py[];
  targets?: Py[];
  args?: Py[];
  posonlyargs?: Py[];
  kwonlyargs?: Py[];
  defaults?: Py[];
  kw_defaults?: (Py | null)[];
  keywords?: Py[];
  elts?: Py[];
  keys?: (Py | null)[];
  values?: Py[];
  comparators?: Py[];
  generators?: Py[];
  ifs?: Py[];
  items?: Py[];
  names?: Py[];
  bases?: Py[];
  decorator_list?: Py[];
}

const flattened = new WeakMap<Py, Py[]>();

export function childrenOf(node: Py): Py[] {
  return addChildren(node, []);
}

function addChildren(node: Py, children: Py[]): Py[] {
  for (const name in node) {
    const field: unknown = node[name as keyof Py];
    if (typeof field !== "object") continue;
    if (!Array.isArray(field)) children.push(field as Py);
    else for (const child of field) if (child && typeof child === "object") children.push(child as Py);
  }
  return children;
}

/** The node and all below it, leaving out what `enter` refuses. */
export function descendants(root: Py, enter?: (node: Py) => boolean): readonly Py[] {
  const known = enter ? undefined : flattened.get(root);
  if (known) return known;
  const found = [root];
  for (const node of found) if (node === root || !enter || enter(node)) addChildren(node, found);
  if (!enter) flattened.set(root, found);
  return found;
}

export function isFunction(node: Py): boolean {
  return node.type === "FunctionDef" || node.type === "AsyncFunctionDef";
}

/** `os.path.join` for that expression, and undefined for one that is not a chain of names. */
export function dottedName(node: Py | undefined): string | undefined {
  if (node?.type === "Name") return node.id;
  const owner = node?.type === "Attribute" ? dottedName(node.value) : undefined;
  return owner && `${owner}.${node?.attr}`;
}

export function textOf(node: Py | null | undefined): string | undefined {
  return node?.kind === "str" ? String(node.literal) : undefined;
}

export function docstringOf(node: Py): string | undefined {
  const first = node.body?.[0];
  return first?.type === "Expr" ? textOf(first.value) : undefined;
}

export function isPrivate(name: string): boolean {
  return name.startsWith("_") && !/^__\w+__$/.test(name);
}

export function isMainGuard(node: Py): boolean {
  const sides = node.type === "If" ? [node.test?.left, ...(node.test?.comparators ?? [])] : [];
  return sides.some((side) => side?.id === "__name__") && sides.some((side) => textOf(side) === "__main__");
}
