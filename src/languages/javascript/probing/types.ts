import type { Hint } from "../../probing/usage/survey.ts";
import { annotationOf, enumValues, parametersIn, signaturesOf } from "./declarations.ts";
import { bare, child, descendants, type Es, idOf, keyOf, list, type Parsed } from "./estree.ts";
import { ANY, builtin, intersection, keysIn, union } from "./hints.ts";
import { documented, documentedType, typedefsIn } from "./jsdoc.ts";

const DEEPEST = 6;
const KEYWORDS: Record<string, Hint> = {
  TSStringKeyword: { name: "str" },
  TSTemplateLiteralType: { name: "str" },
  TSNumberKeyword: { name: "number" },
  TSBooleanKeyword: { name: "bool" },
  TSNullKeyword: { name: "Literal", values: ["null"] },
  TSUndefinedKeyword: { name: "Literal", values: ["undefined"] },
  TSVoidKeyword: { name: "Literal", values: ["undefined"] },
  TSBigIntKeyword: { name: "bigint" },
  TSSymbolKeyword: { name: "symbol" },
};

type Bound = ReadonlyMap<string, Hint>;

/** A module's TypeScript and JSDoc types, and those that it imports, as hints. */
export class Types {
  private readonly declared = new Map<string, Es>();
  private readonly constants = new Map<string, Es>();
  private readonly variableTypes = new Map<Es, Es>();
  private readonly signatures: Map<Es, Es[]>;

  /** `classes` gives the key of each exported class by its id. `declarations` is the `.d.ts` beside the module. */
  constructor(
    private readonly module: Parsed,
    imported: Parsed[],
    private readonly classes: Map<number, string>,
    declarations?: Parsed,
  ) {
    for (const { program, comments } of [...imported, module]) {
      for (const node of [...comments.flatMap(({ value }) => typedefsIn(value)), ...descendants(program)]) {
        const name = child(node, "id")?.name ?? "";
        if (/^(TS(Interface|TypeAlias|Enum)|Class)Declaration$/.test(node.type)) this.declared.set(name, node);
        const [local, original] = [child(node, "local")?.name, this.declared.get(child(node, "imported")?.name ?? "")];
        if (local && original) this.declared.set(local, original);
        if (node.type !== "VariableDeclarator" || !node.init) continue;
        this.constants.set(name, node.init as Es);
        const type = child(node, "id", "typeAnnotation", "typeAnnotation");
        if (type) this.variableTypes.set(node.init as Es, type);
      }
    }
    this.signatures = signaturesOf(module, declarations);
  }

  ofParameter(name: string, position: number, owner: Es): { hint: Hint | null; optional: boolean } {
    const comment = this.docsOf(owner);
    const whole = this.variableTypes.get(owner) ?? documentedType(comment);
    const alias = child(this.declared.get(child(whole, "typeName")?.name ?? ""), "typeAnnotation");
    const isTyped = parametersIn(owner).some((each) => annotationOf(each));
    // Overloads say what callers may pass. The function that implements them allows more.
    const signatures = this.signatures.get(owner) ?? [(!isTyped && (alias ?? whole)) || owner];
    const docs = documented(
      comment,
      name,
      /Pattern$/.test((child(parametersIn(owner)[position], "left") ?? parametersIn(owner)[position])?.type ?? "")
        ? position
        : undefined,
    );
    const hints = signatures.flatMap((signature) => {
      const annotation = annotationOf(parametersIn(signature)[position]) ?? docs.type;
      const bound = new Map<string, Hint>();
      for (const each of list(child(signature, "typeParameters"), "params"))
        bound.set(child(each, "name")?.name ?? "", this.hint(child(each, "constraint"), bound, 1));
      return annotation ? this.hint(annotation, bound, 0) : [];
    });
    const isLeftOut = (signature: Es): boolean =>
      Boolean(signature.params) && (parametersIn(signature)[position]?.optional ?? !parametersIn(signature)[position]);
    return { hint: hints.length > 0 ? union(hints) : null, optional: docs.optional || signatures.some(isLeftOut) };
  }

  /** The JSDoc comment that ends just before the function. */
  private docsOf(owner: Es): string {
    const comment = this.module.comments.findLast(({ end }) => end <= owner.start);
    return comment && /^[\s\w.$=:#*]*$/.test(this.module.text.slice(comment.end, owner.start)) ? comment.value : "";
  }

  /** The type of a constant, as `typeof` gives it. */
  private ofConstant(wrapped: Es | undefined, isExact = false): Hint {
    const node = bare(wrapped);
    const inner = (part: Es | undefined): Hint =>
      this.ofConstant(part, isExact || child(wrapped, "typeAnnotation", "typeName")?.name === "const");
    if (node?.type === "ArrayExpression") return { name: "list", args: [union(list(node, "elements").map(inner))] };
    if (node?.type === "ObjectExpression")
      return {
        name: "Protocol",
        fields: Object.fromEntries(
          list(node, "properties")
            .filter(keyOf)
            .map((each) => [`$${keyOf(each)}`, inner(child(each, "value"))]),
        ),
      };
    const general = { string: "str", number: "number", boolean: "bool" }[typeof node?.value as string];
    return general ? (isExact ? { name: "Literal", values: [JSON.stringify(node?.value)] } : { name: general }) : ANY;
  }

  private hint(node: Es | undefined, bound: Bound, depth: number): Hint {
    if (!node || depth > DEEPEST) return ANY;
    const inner = (each: Es | undefined): Hint => this.hint(each, bound, depth + 1);
    const same = (each: Es | undefined): Hint => this.hint(each, bound, depth);
    switch (node.type) {
      case "TSLiteralType": {
        const literal = child(node, "literal");
        if (literal?.bigint) return { name: "Literal", values: [`${literal.bigint}n`] };
        const value = literal?.operator ? -Number(child(literal, "argument")?.value) : literal?.value;
        return value === undefined ? { name: "str" } : { name: "Literal", values: [JSON.stringify(value)] };
      }
      case "TSUnionType":
        return union(list(node, "types").map(same));
      case "TSIntersectionType":
        return list(node, "types").map(same).reduce(intersection);
      case "TSTypeQuery": {
        const name = child(node, "exprName")?.name ?? "";
        const declared = this.declared.get(name);
        if (declared?.type !== "TSEnumDeclaration") return this.ofConstant(this.constants.get(name));
        return {
          name: "Protocol",
          fields: Object.fromEntries(
            [...enumValues(declared)].map(([key, value]) => [`$${key}`, { name: "Literal", values: [value] }]),
          ),
        };
      }
      case "TSIndexedAccessType": {
        const [whole, index] = [same(child(node, "objectType")), same(child(node, "indexType"))];
        return whole.fields
          ? union(keysIn(index).map((key) => whole.fields?.[key] ?? ANY))
          : (whole.args?.at(whole.name === "dict" ? 1 : 0) ?? ANY);
      }
      case "TSMappedType": {
        const fields = keysIn(same(child(node, "constraint"))).map((key) => {
          const each = new Map(bound).set(child(node, "key")?.name ?? "", {
            name: "Literal",
            values: [JSON.stringify(key.slice(1))],
          });
          return [
            key,
            {
              ...this.hint(child(node, "typeAnnotation"), each, depth + 1),
              optional: /^(true|\+)$/.test(String(node.optional)),
            },
          ];
        });
        return fields.length > 0 ? { name: "Protocol", fields: Object.fromEntries(fields) } : ANY;
      }
      case "TSOptionalType":
        return same(child(node, "typeAnnotation"));
      case "TSArrayType":
        return depth >= DEEPEST - 1
          ? { name: "Literal", values: ["[]"] }
          : { name: "list", args: [same(child(node, "elementType"))] };
      case "TSTupleType":
        return {
          name: "tuple",
          args: list(node, "elementTypes")
            .filter(({ type }) => type !== "TSRestType")
            .map((each) => inner(child(each, "elementType") ?? each)),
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
      case "TSImportType":
      case "TSInterfaceHeritage":
        return this.reference(
          child(node, "typeName") ?? child(node, "expression") ?? child(node, "qualifier"),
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
    const callable = members.find(({ type }) => type === "TSCallSignatureDeclaration");
    if (callable) return this.hint({ ...callable, type: "TSFunctionType" }, bound, depth);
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

  private reference(written: Es | undefined, args: Hint[], outer: Bound, depth: number): Hint {
    const name = (child(written, "right") ?? child(written, "property") ?? written)?.name ?? "";
    const owner = this.declared.get(child(written, "left")?.name ?? "");
    if (owner?.type === "TSEnumDeclaration") return { name: "Literal", values: [enumValues(owner).get(name) ?? "0"] };
    const [first = ANY, second = ANY] = args;
    const node = this.declared.get(name);
    if (outer.has(name)) return outer.get(name) ?? ANY;
    if (!node) return builtin(name, first, second);
    const bound = new Map(
      list(child(node, "typeParameters"), "params").map((each, index) => [
        child(each, "name")?.name ?? "",
        args[index] ?? this.hint(child(each, "default") ?? child(each, "constraint"), outer, depth + 1),
      ]),
    );
    if (node.type === "TSTypeAliasDeclaration") return this.hint(child(node, "typeAnnotation"), bound, depth + 0.25);
    if (node.type === "ClassDeclaration")
      return this.classes.has(idOf(node)) ? { name, type: this.classes.get(idOf(node)) } : ANY;
    if (node.type === "TSEnumDeclaration") return { name: "Literal", values: [...enumValues(node).values()] };
    const own = this.record(list(child(node, "body"), "body"), bound, depth);
    const inherited = list(node, "extends").map((base) => this.hint(base, bound, depth + 0.5).fields);
    return own.fields ? { ...own, fields: Object.assign({}, ...inherited, own.fields) } : own;
  }
}
