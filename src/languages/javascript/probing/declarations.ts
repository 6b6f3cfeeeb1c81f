import {
  child,
  childrenOf,
  descendants,
  dotted,
  type Es,
  isClass,
  isFunction,
  keyOf,
  list,
  type Parsed,
} from "./estree.ts";

const OPERATIONS: Record<string, (left: number, right: number) => number> = {
  "<<": (left, right) => left << right,
  "|": (left, right) => left | right,
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
};

/** For each function that has them, the signatures declared apart from it: overloads, or those of a `.d.ts`. */
export function signaturesOf(module: Parsed, declarations: Parsed | undefined): Map<Es, Es[]> {
  const own = namedFunctions(module.program);
  const declared = [...own, ...(declarations ? namedFunctions(declarations.program) : [])].filter(
    ([, node]) => !node.body,
  );
  const found = own.map(([name, node]): [Es, Es[]] => [
    node,
    declared.filter(([other]) => other === name).map(([, signature]) => signature),
  ]);
  return new Map(found.filter(([, signatures]) => signatures.length > 0));
}

function namedFunctions(program: Es): [name: string, node: Es][] {
  return descendants(program).flatMap((node): [string, Es][] => {
    const name = child(node, "id")?.name;
    if (isClass(node)) {
      const methods = list(child(node, "body"), "body").filter(({ type }) => type === "MethodDefinition");
      return methods.map((method) => [
        method.kind === "constructor" ? `${name}` : `${name}.${keyOf(method)}`,
        method.value as Es,
      ]);
    }
    if (node.params) return name ? [[name, node]] : [];
    const value = child(node, "init") ?? child(node, "right");
    const target = name ?? dotted(child(node, "left"))?.replace(/^(module\.)?exports\.|\.prototype/g, "");
    return target && value && isFunction(value) && child(value, "id")?.name !== target ? [[target, value]] : [];
  });
}

export function parametersIn(signature: Es): Es[] {
  return list(signature, "params").filter(({ name }) => name !== "this");
}

export function annotationOf(parameter: Es | undefined): Es | undefined {
  const inner = child(parameter, "parameter") ?? parameter;
  return child(inner, "typeAnnotation", "typeAnnotation") ?? child(inner, "left", "typeAnnotation", "typeAnnotation");
}

/** Source for the value of each member of an enum. */
export function enumValues(node: Es): Map<string, string> {
  const values = new Map<string, unknown>();
  const evaluate = (part: Es | undefined): unknown => {
    const operation = OPERATIONS[part?.operator ?? ""];
    if (!operation) return part?.value ?? values.get(keyOf(part) ?? part?.name ?? "");
    return operation(
      Number(evaluate(child(part, "left")) ?? 0),
      Number(evaluate(child(part, "right") ?? child(part, "argument"))),
    );
  };
  let last: unknown = -1;
  for (const member of list(child(node, "body") ?? node, "members")) {
    last = member.initializer ? evaluate(child(member, "initializer")) : Number(last) + 1;
    values.set(String(child(member, "id")?.name ?? child(member, "id")?.value), last);
  }
  return new Map(
    [...values].flatMap(([name, value]) =>
      value === undefined || Number.isNaN(value) ? [] : [[name, JSON.stringify(value)]],
    ),
  );
}

/** The name under which a parameter is known, even if it is a pattern. */
export function parameterName(parameter: Es, index: number): string {
  const inner = child(parameter, "parameter") ?? child(parameter, "left") ?? child(parameter, "argument");
  return inner
    ? parameterName(inner, index)
    : (parameter.name ?? `${parameter.type === "ObjectPattern" ? "options" : "items"}${index || ""}`);
}

/** Whether a function reads `arguments`, and if so whether for more than how many there are. */
export function argumentsUse(node: Es): "count" | "values" | undefined {
  const found = node.type === "ArrowFunctionExpression" ? [] : [node];
  for (const part of found)
    for (const [, inner] of childrenOf(part))
      if (!isFunction(inner) || inner.type === "ArrowFunctionExpression") found.push(inner);
  const [all = 0, counts] = ["arguments", "arguments.length"].map(
    (name) => found.filter((part) => dotted(part) === name).length,
  );
  return all === 0 ? undefined : all === counts ? "count" : "values";
}
