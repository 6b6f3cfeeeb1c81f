import type { Name, Node, Source, ValueType } from "./tree.ts";

/** What a language's names mean. */
export interface ScopeRules {
  /** Names that need no definition. */
  builtins: ReadonlySet<string>;
  /** Built-in functions whose result has a known type. */
  resultTypes: ReadonlyMap<string, ValueType>;
  /** Whether code nested in a class body is blind to the names bound there. */
  hidesClassNames: boolean;
  /** Whether a variable is made by declaring it, perhaps for one block, and not by assigning to it. */
  declaresNames: boolean;
  /** Whether this node can reach local names without spelling them, as `locals()` does. */
  inspectsFrame(node: Node): boolean;
}

export interface Scope {
  kind: "module" | "class" | "function" | "comprehension" | "generator" | "types" | "block";
  node: Node;
  parent?: Scope;
  bindings: Map<string, Binding>;
  redirected: Map<string, "global" | "nonlocal">;
}

/** One variable. */
export interface Binding {
  name: string;
  /** Never a block: the function or module that the variable lives in. */
  scope: Scope;
  /** The block, loop or handler that it is confined to, if any. */
  within?: Node;
  references: Name[];
  /** A closure or a generator uses it, and may do so at any later time. */
  isCaptured: boolean;
}

export interface Scopes {
  rules: ScopeRules;
  module: Scope;
  /** Names that nothing in this source binds. */
  free: Name[];
  /** An import of `*` may have bound any name. */
  hasUnknownNames: boolean;
  /** Every name that is declared, in whichever scope. */
  declared: ReadonlySet<string>;
  bindingOf(name: Name): Binding | undefined;
  /** Whether the name would mean the built-in, if written where `at` is. */
  isBuiltin(name: string, at: Node): boolean;
}

/** Resolves every name. When the source is a piece of a file, `file` holds the names around it. */
export function resolveScopes(source: Source, rules: ScopeRules, file?: Scopes): Scopes {
  const { module, scopeAt, names, importsAll } = collect(source, rules);
  const declared = new Set<string>();
  const hasUnknownNames = importsAll || (file?.hasUnknownNames ?? false);

  function declare(name: string, scope: Scope): void {
    const within = scope.kind === "block" ? scope.node : undefined;
    declared.add(name);
    if (!scope.bindings.has(name))
      scope.bindings.set(name, { name, scope: frameOf(scope), within, references: [], isCaptured: false });
  }

  function lookUp(name: string, from: Scope): Binding | undefined {
    let seesClass = true;
    for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
      if (scope.kind === "class" && rules.hidesClassNames && !seesClass) continue;
      if (scope.redirected.get(name) === "global") return module.bindings.get(name);
      const binding = scope.bindings.get(name);
      if (binding) return binding;
      seesClass &&= scope.kind === "types";
    }
    return undefined;
  }

  for (const [{ name, use, declares }, scope] of names) {
    if (rules.declaresNames) {
      if (declares) declare(name, declares === "var" ? frameOf(scope) : scope);
      continue;
    }
    const reach = scope.redirected.get(name);
    if (use === "read" || use === "redirect" || reach === "nonlocal") continue;
    const home = reach === "global" ? module : scope;
    if (!home.bindings.has(name)) home.bindings.set(name, { name, scope: home, references: [], isCaptured: false });
  }

  const bindings = new Map<Name, Binding>();
  const free: Name[] = [];
  for (const [name, scope] of names) {
    const binding = lookUp(name.name, scope);
    if (!binding) {
      free.push(name);
      continue;
    }
    bindings.set(name, binding);
    binding.references.push(name);
    binding.isCaptured ||= rules.declaresNames ? frameOf(scope) !== binding.scope : runsLater(scope, binding.scope);
  }

  function scopeAround(node: Node | undefined): Scope {
    return node ? (scopeAt.get(node) ?? scopeAround(node.parent)) : module;
  }

  return {
    rules,
    module,
    free,
    hasUnknownNames,
    declared,
    bindingOf: (name) => bindings.get(name),
    isBuiltin: (name, at) =>
      rules.builtins.has(name) &&
      !hasUnknownNames &&
      !file?.module.bindings.has(name) &&
      !file?.declared.has(name) &&
      !lookUp(name, scopeAround(at)),
  };
}

function frameOf(scope: Scope): Scope {
  return scope.kind === "block" && scope.parent ? frameOf(scope.parent) : scope;
}

function runsLater(scope: Scope | undefined, home: Scope): boolean {
  if (!scope || scope === home) return false;
  return scope.kind === "function" || scope.kind === "generator" || runsLater(scope.parent, home);
}

interface Collected {
  module: Scope;
  /** Set at the nodes where the scope changes. */
  scopeAt: Map<Node, Scope>;
  names: [Name, Scope][];
  importsAll: boolean;
}

function collect({ root }: Source, { declaresNames }: ScopeRules): Collected {
  const found: Collected = { module: open("module", root), scopeAt: new Map(), names: [], importsAll: false };

  function enter(nodes: Node[], scope: Scope): void {
    for (const node of nodes) {
      found.scopeAt.set(node, scope);
      visit(node, scope);
    }
  }

  function visit(node: Node, scope: Scope): void {
    if (node.kind === "name") {
      found.names.push([node, node.use === "write" && node.parent?.kind === "bind" ? statementScope(scope) : scope]);
    } else if (declaresNames) {
      const kind =
        node.kind === "lambda" ? "function" : node.kind === "function" || node.kind === "class" ? node.kind : "block";
      const inner = kind !== "block" || confines(node) ? open(kind, node, scope) : scope;
      if (inner !== scope) found.scopeAt.set(node, inner);
      for (const child of node.children) visit(child, "name" in node && child === node.name ? scope : inner);
    } else if (node.kind === "function" || node.kind === "class") {
      const outer = node.typeParameters.length > 0 ? open("types", node, scope) : scope;
      visit(node.name, scope);
      enter([...node.typeParameters, ...node.head], outer);
      const parameters = node.kind === "function" ? node.parameters.map(({ name }) => name) : [];
      enter([...parameters, node.body], open(node.kind, node, outer));
    } else if (node.kind === "lambda") {
      enter(node.head, scope);
      enter([...node.parameters.map(({ name }) => name), node.body], open("function", node, scope));
    } else if (node.kind === "comprehension") {
      // The first iterable runs at once, outside the comprehension's scope.
      const [first, ...rest] = node.children as [Node, ...Node[]];
      enter(first.children.slice(0, 1), scope);
      const kind = node.type === "generator" && !isUsedUp(node) ? "generator" : "comprehension";
      enter([...first.children.slice(1), ...rest], open(kind, node, scope));
    } else {
      if (node.kind === "declare") for (const { name } of node.names) scope.redirected.set(name, node.reach);
      if (node.kind === "import") found.importsAll ||= node.modules.some(({ names }) => names.includes("*"));
      for (const child of node.children) visit(child, scope);
    }
  }

  visit(root, found.module);
  return found;
}

/** Whether a `let` directly inside it ends with it. A function's body shares the scope of its parameters. */
function confines(node: Node): boolean {
  if (node.kind === "block") return node.parent !== undefined && node.parent.kind !== "function" && !node.isOpen;
  return node.kind === "loop" || node.kind === "match" || node.kind === "handler";
}

/** A generator that is handed straight to `any`, `sum`, `join` or the like has run before anything else does. */
function isUsedUp({ parent }: Node): boolean {
  const callee = parent?.kind === "call" ? parent.callee : undefined;
  if (callee?.kind === "member") return callee.name === "join" && callee.object.kind === "literal";
  return (
    callee?.kind === "name" &&
    /^(any|all|sum|min|max|sorted|list|tuple|set|frozenset|dict|next|bytes)$/.test(callee.name)
  );
}

function open(kind: Scope["kind"], node: Node, parent?: Scope): Scope {
  return { kind, node, parent, bindings: new Map(), redirected: new Map() };
}

/** An assignment expression binds outside the comprehensions that hold it. */
function statementScope(scope: Scope): Scope {
  const isInner = scope.kind === "comprehension" || scope.kind === "generator";
  return isInner && scope.parent ? statementScope(scope.parent) : scope;
}
