import type { Hint } from "../../probing/usage/survey.ts";
import { child, type Es, idOf, keyOf, list, type Parsed, parse } from "./estree.ts";

const ANY: Hint = { name: "Any" };
const DEEPEST = 6;
const KEYWORDS: Record<string, Hint> = {
  TSStringKeyword: { name: "str" },
  TSTemplateLiteralType: { name: "str" },
  TSNumberKeyword: { name: "number" },
  TSBooleanKeyword: { name: "bool" },
  TSNullKeyword: { name: "Literal", values: ["null"] },
  TSUndefinedKeyword: { name: "Literal", values: ["undefined"] },
  TSVoidKeyword: { name: "Literal", values: ["undefined"] },
  TSBigIntKeyword: { name: "Literal", values: ["0n", "1n", "-7n", "12345678901234567890n"] },
};
const GENERICS: Record<string, string> = {
  Array: "list",
  ReadonlyArray: "list",
  Iterable: "Iterable",
  Record: "dict",
  Object: "dict",
  Map: "Map",
  ReadonlyMap: "Map",
  Set: "set",
  ReadonlySet: "set",
  Promise: "Awaitable",
  Date: "datetime",
  Buffer: "bytes",
  Uint8Array: "bytes",
  Function: "Callable",
  RegExp: "RegExp",
};

type Bound = ReadonlyMap<string, Hint>;

/** A module's TypeScript and JSDoc types, and those that it imports, as hints. */
export class Types {
  private readonly declared = new Map<string, Es>();

  /** `classes` gives the key of each exported class by its id. */
  constructor(
    private readonly module: Parsed,
    imported: Parsed[],
    private readonly classes: Map<number, string>,
  ) {
    const typedefs = module.comments.flatMap(({ value }) => typedefIn(value) ?? []).join("\n");
    for (const { program } of [...imported, parse("typedefs.ts", typedefs), module]) {
      for (const node of list(program, "body").map((each) => child(each, "declaration") ?? each)) {
        const name = child(node, "id")?.name;
        if (name && /^(TS(Interface|TypeAlias|Enum)|Class)Declaration$/.test(node.type)) this.declared.set(name, node);
      }
    }
  }

  ofParameter(parameter: Es, name: string, owner: Es): Hint | null {
    const inner = child(parameter, "parameter") ?? parameter;
    const annotation =
      child(inner, "typeAnnotation", "typeAnnotation") ??
      child(inner, "left", "typeAnnotation", "typeAnnotation") ??
      this.documented(name, owner);
    const bound = list(child(owner, "typeParameters"), "params").map((each): [string, Hint] => [
      child(each, "name")?.name ?? "",
      this.hint(child(each, "constraint"), new Map(), 1),
    ]);
    return annotation ? this.hint(annotation, new Map(bound), 0) : null;
  }

  /** The JSDoc comment that ends just before the function. */
  docsOf(owner: Es): string {
    const comment = this.module.comments.findLast(({ end }) => end <= owner.start);
    return comment && /^[\s\w.$=:#]*$/.test(this.module.text.slice(comment.end, owner.start)) ? comment.value : "";
  }

  private documented(name: string, owner: Es): Es | undefined {
    const type = new RegExp(`@param\\s+\\{(.+)\\}\\s+\\[?${name.replace(/\$/g, "\\$")}(?![\\w.])`).exec(
      this.docsOf(owner),
    )?.[1];
    return type
      ? child(list(parse("doc.ts", `type T = ${asTypeScript(type)}`).program, "body")[0], "typeAnnotation")
      : undefined;
  }

  private hint(node: Es | undefined, bound: Bound, depth: number): Hint {
    if (!node || depth > DEEPEST) return ANY;
    const inner = (each: Es | undefined): Hint => this.hint(each, bound, depth + 1);
    const same = (each: Es | undefined): Hint => this.hint(each, bound, depth);
    switch (node.type) {
      case "TSLiteralType": {
        const literal = child(node, "literal");
        const value = literal?.operator ? -Number(child(literal, "argument")?.value) : literal?.value;
        return value === undefined ? { name: "str" } : { name: "Literal", values: [JSON.stringify(value)] };
      }
      case "TSUnionType":
        return union(list(node, "types").map(same));
      case "TSIntersectionType":
        return { name: "Protocol", fields: Object.assign({}, ...list(node, "types").map((each) => same(each).fields)) };
      case "TSArrayType":
        return depth >= DEEPEST - 1
          ? { name: "Literal", values: ["[]"] }
          : { name: "list", args: [same(child(node, "elementType"))] };
      case "TSTupleType":
        return {
          name: "tuple",
          args: list(node, "elementTypes").map((each) => inner(child(each, "elementType") ?? each)),
        };
      case "TSFunctionType":
      case "TSMethodSignature":
        return { name: "Callable", args: [inner(child(node, "returnType", "typeAnnotation"))] };
      case "TSTypeOperator":
      case "TSParenthesizedType":
        return node.operator === "keyof"
          ? {
              name: "Literal",
              values: Object.keys(same(child(node, "typeAnnotation")).fields ?? {}).map((key) =>
                JSON.stringify(key.slice(1)),
              ),
            }
          : same(child(node, "typeAnnotation"));
      case "TSTypeLiteral":
        return this.record(list(node, "members"), bound, depth);
      case "TSTypeReference":
      case "TSInterfaceHeritage":
        return this.reference(
          (child(node, "typeName") ?? child(node, "expression"))?.name ?? "",
          list(child(node, "typeArguments"), "params").map(same),
          bound,
          depth,
        );
      default:
        return KEYWORDS[node.type] ?? ANY;
    }
  }

  private record(members: Es[], bound: Bound, depth: number): Hint {
    const typeOf = (member: Es): Hint =>
      this.hint(child(member, "typeAnnotation", "typeAnnotation") ?? member, bound, depth + 1);
    const index = members.find(({ type }) => type === "TSIndexSignature");
    if (index) return { name: "dict", args: [{ name: "str" }, typeOf(index)] };
    // Deep inside a type that holds itself, what may be left out is.
    const kept = members.filter((member) => keyOf(member) && !(member.optional && depth >= DEEPEST - 2));
    return {
      name: "Protocol",
      fields: Object.fromEntries(
        kept.map((member) => [`$${keyOf(member)}`, { ...typeOf(member), optional: member.optional }]),
      ),
    };
  }

  private reference(name: string, args: Hint[], outer: Bound, depth: number): Hint {
    const [first = ANY, second = ANY] = args;
    const node = this.declared.get(name);
    if (outer.has(name)) return outer.get(name) ?? ANY;
    if (!node) return builtin(name, first, second);
    const bound = new Map(
      list(child(node, "typeParameters"), "params").map((each, index) => [
        child(each, "name")?.name ?? "",
        args[index] ?? ANY,
      ]),
    );
    if (node.type === "TSTypeAliasDeclaration") return this.hint(child(node, "typeAnnotation"), bound, depth + 0.25);
    if (node.type === "ClassDeclaration")
      return this.classes.has(idOf(node)) ? { name, type: this.classes.get(idOf(node)) } : ANY;
    if (node.type === "TSEnumDeclaration") {
      const members = list(child(node, "body") ?? node, "members");
      return {
        name: "Literal",
        values: members.map((member, index) => JSON.stringify(child(member, "initializer")?.value ?? index)),
      };
    }
    const own = this.record(list(child(node, "body"), "body"), bound, depth);
    const inherited = list(node, "extends").map((base) => this.hint(base, bound, depth + 0.5).fields);
    return own.fields ? { ...own, fields: Object.assign({}, ...inherited, own.fields) } : own;
  }
}

function builtin(name: string, first: Hint, second: Hint): Hint {
  const fields = Object.entries(first.fields ?? {});
  const keys = (hint: Hint): string[] => (hint.values ?? []).map((value) => `$${JSON.parse(value)}`);
  if (name === "Readonly" || name === "NonNullable") return first;
  if (name === "Partial" || name === "Required")
    return first.fields
      ? {
          ...first,
          fields: Object.fromEntries(fields.map(([key, hint]) => [key, { ...hint, optional: name === "Partial" }])),
        }
      : first;
  if (name === "Pick" || name === "Omit")
    return {
      ...first,
      fields: Object.fromEntries(fields.filter(([key]) => keys(second).includes(key) === (name === "Pick"))),
    };
  if (name === "Record" && first.values)
    return { name: "Protocol", fields: Object.fromEntries(keys(first).map((key) => [key, second])) };
  if (name === "Error") return { name: "Literal", values: ['new Error("failed")', 'new TypeError("failed")'] };
  if (name === "RegExp") return { name: "Literal", values: ["/\\w+/", "/(\\d+)/g", "/a/i"] };
  return Object.hasOwn(GENERICS, name)
    ? { name: GENERICS[name] ?? "", args: name === "Object" && second === ANY ? [] : [first, second] }
    : ANY;
}

function union(options: Hint[]): Hint {
  const isNothing = ({ values }: Hint): boolean => /^(null|undefined)$/.test(values?.join() ?? "");
  const literals = options.filter((option) => option.values && !isNothing(option));
  const merged = [
    ...(literals.length > 0 ? [{ name: "Literal", values: literals.flatMap(({ values = [] }) => values) }] : []),
    ...options.filter((option) => !literals.includes(option)),
  ];
  return merged.length === 1 ? (merged[0] as Hint) : { name: "Union", args: merged };
}

function asTypeScript(type: string): string {
  return type
    .replace(/\.</g, "<")
    .replace(/^\?(.*)/, "$1 | null")
    .replace(/^(\.\.\.|!)|=$/g, "")
    .replace(/^\*$/, "any")
    .replace(/^function\b.*/i, "Function")
    .replace(/^object$/i, "any")
    .replace(/\b(String|Number|Boolean)\b/g, (word) => word.toLowerCase());
}

function typedefIn(comment: string): string | undefined {
  const [, type = "", name] = /@typedef\s+\{(.+)\}\s+(\w+)/.exec(comment) ?? [];
  const fields = [...comment.matchAll(/@prop(?:erty)?\s+\{(.+)\}\s+(\[?)(\w+)/g)].map(
    ([, inner = "", optional, key]) => `${key}${optional ? "?" : ""}: ${asTypeScript(inner)}`,
  );
  return name && `type ${name} = ${fields.length > 0 ? `{ ${fields.join("; ")} }` : asTypeScript(type)};`;
}
