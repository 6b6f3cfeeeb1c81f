import { bare, child, descendants, dotted, type Es, keyOf, list, type Parsed } from "./estree.ts";

const ERROR_NAME = /^(e|ex|err|error|reason)$/;
const MOST_KINDS = 12;

/** An error that a callback may throw: source for its class, and for what else it carries. */
export interface Failure {
  kind: string;
  fields?: string;
}

/** The errors that the code tells apart, by class or by a field such as `code`. `own` are its exported error classes. */
export function failuresOf(versions: Parsed[], own: string[]): Failure[] {
  const nodes = versions.flatMap(({ program }) => descendants(program));
  const fieldOf = (node: Es | undefined): string | undefined => {
    const [owner = "", ...path] = dotted(node)?.split(".") ?? [];
    return ERROR_NAME.test(owner) && path.length > 0 && path.at(-1) !== "stack" ? path.join(".") : undefined;
  };
  const carrying = (field: string | undefined, value: unknown): string[] =>
    field && /^(string|number|boolean)$/.test(typeof value)
      ? [field.split(".").reduceRight((inner, key) => `{ ${JSON.stringify(key)}: ${inner} }`, JSON.stringify(value))]
      : [];
  const fields = nodes.flatMap((node) => {
    const [left, right, callee] = [child(node, "left"), child(node, "right"), bare(child(node, "callee"))];
    if (node.type === "BinaryExpression" && /^[<>=!]/.test(node.operator ?? "")) {
      const [field, value] = [fieldOf(left) ?? fieldOf(right), right?.value ?? left?.value];
      const isOrdered = typeof value === "number" && /[<>]/.test(node.operator ?? "");
      return (isOrdered ? [value - 1, value, value + 1] : [value]).flatMap((each) => carrying(field, each));
    }
    if (node.type === "SwitchStatement")
      return list(node, "cases").flatMap((each) =>
        carrying(fieldOf(child(node, "discriminant")), child(each, "test")?.value),
      );
    if (/^(includes|startsWith|indexOf)$/.test(keyOf(callee) ?? ""))
      return carrying(fieldOf(child(callee, "object")), list(node, "arguments")[0]?.value);
    const tested =
      node.operator === "!"
        ? [child(node, "argument")]
        : node.type === "LogicalExpression"
          ? [left, right]
          : [child(node, "test")];
    return tested
      .map(fieldOf)
      .flatMap((field) =>
        /^(message|name|code|status|statusCode|response|cause)$/.test(field ?? "") ? [] : carrying(field, true),
      );
  });
  const named = nodes.flatMap((node) => (node.operator === "instanceof" ? (child(node, "right")?.name ?? []) : []));
  const kinds = [
    "Error",
    ...own.map((name) => `{module}.${name}`),
    ...named.filter((name) => /^(Range|Syntax|URI)Error$/.test(name)),
    "TypeError",
  ];
  return [
    ...[...new Set(kinds)].map((kind) => ({ kind })),
    ...[...new Set(fields)].slice(0, MOST_KINDS).map((each) => ({ kind: "Error", fields: each })),
  ];
}
