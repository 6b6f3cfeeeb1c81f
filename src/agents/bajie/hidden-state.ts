import type { Language } from "../../languages/syntax/language.ts";
import { lineFinder } from "../../languages/syntax/lines.ts";
import { type Binding, resolveScopes } from "../../languages/syntax/scopes.ts";
import type { Name, Node } from "../../languages/syntax/tree.ts";
import { ancestors, textOf, walk } from "../../languages/syntax/walk.ts";

const OWN_IMPORT = /["']\.|^from\s+\./;
const UNCHANGING = /^(require\(["'][^.]|re\.compile\(|logging\.getLogger\()/;

/**
 * Names something that outlasts a call, that no probe compares, and that the functions around these lines may change.
 * Whatever is not plainly a constant counts, since it could be changed under another name.
 */
export function hiddenStateIn(language: Language, text: string, lines: number[]): string | undefined {
  const source = language.parse(text);
  const scopes = resolveScopes(source, language.scopeRules);
  const lineOf = lineFinder(text);

  const isLibrary = ({ parent }: Name): boolean =>
    parent?.kind === "import" && !OWN_IMPORT.test(textOf(source, parent));
  const isConstant = (definition: Name): boolean => {
    const value = definition.parent?.kind === "assign" ? definition.parent.value : undefined;
    if (!value) return isLibrary(definition);
    return value.kind === "literal" ? !/^\/.*\/\w*[gy]\w*$/.test(value.text) : UNCHANGING.test(textOf(source, value));
  };
  const mayChange = (name: Name, { references }: Binding): boolean => {
    if (name.use === "redirect") return false;
    if (name.use !== "read" || isWrittenThrough(name)) return true;
    const definitions = references.filter(({ use }) => use !== "read" && use !== "redirect");
    return !definitions.every((each) => (definesCode(each) ? !reachesInto(name) : isConstant(each)));
  };
  // Outside an instance's methods, `this` is a class or an object of the module.
  const isShared = (self: Name): boolean => {
    const method = ancestors(self).find((node) => node.kind === "function" && node.form !== "arrow");
    const isInClass = method?.parent?.kind === "class" || method?.parent?.parent?.kind === "class";
    const isOfClass = self.parent?.kind === "member" && self.parent.name === "constructor";
    return !method || !isInClass || isOfClass || /^[\w\s]*\bstatic\b/.test(textOf(source, method));
  };

  let found: string | undefined;
  walk(source.root, (node) => {
    const home = node.kind === "name" || node.kind === "member" ? ancestors(node).find(isFunction) : undefined;
    if (!home || !lines.some((line) => lineOf(home.start) <= line && line <= lineOf(home.end - 1))) return;
    if (node.kind === "member" && node.name.startsWith("#") && !isCalled(node)) found ??= node.name;
    if (node.kind !== "name" || (node.parent === home && definesCode(node))) return;
    const binding = scopes.bindingOf(node);
    const isOuter = binding && (binding.scope.node.start < home.start || binding.scope.kind === "module");
    if (node.name === "this" ? isShared(node) : binding ? isOuter && mayChange(node, binding) : isGlobalWrite(node))
      found ??= node.name;
  });
  return found;
}

function isFunction({ kind }: Node): boolean {
  return kind === "function" || kind === "lambda";
}

function definesCode(name: Name): boolean {
  const { parent } = name;
  if (parent?.kind === "assign") return parent.value !== undefined && isFunction(parent.value);
  return (parent?.kind === "function" || parent?.kind === "class") && parent.name === name;
}

function isCalled(node: Node): boolean {
  return node.parent?.kind === "call" && node.parent.callee === node;
}

/** As in `Registry.items`, but not `Registry.find()`. */
function reachesInto({ parent }: Name): boolean {
  return (parent?.kind === "member" || parent?.kind === "index") && !isCalled(parent);
}

function isGlobalWrite(name: Name): boolean {
  return name.use !== "read" || isWrittenThrough(name) || /^(globalThis|global|globals)$/.test(name.name);
}

/** As in `name.part[key] = value`. The environment is compared, so it is left out. */
function isWrittenThrough(node: Node): boolean {
  const { parent } = node;
  if (parent?.kind === "member" && /^env(iron)?$/.test(parent.name)) return false;
  if ((parent?.kind === "member" || parent?.kind === "index") && parent.object === node)
    return isWrittenThrough(parent);
  return parent?.kind === "assign" && parent.targets.some((target) => target === node);
}
