import { child, type Es, list, parse } from "./estree.ts";

interface Tag {
  tag: string;
  type: string;
  name: string;
  optional: boolean;
}

/** The type that a comment gives a parameter, with the fields that `@param options.name` adds. A pattern goes by position. */
export function documented(comment: string, name: string, position?: number): { type?: Es; optional: boolean } {
  const tags = tagsIn(comment).filter(({ tag }) => /^(param|arg|argument)$/.test(tag));
  const own = tags.find((tag) => tag.name === name) ?? tags.filter((tag) => !tag.name.includes("."))[position ?? -1];
  return { type: own && typeFrom(withFields(own, tags)), optional: own?.optional ?? false };
}

/** The `@type` of a whole function. */
export function documentedType(comment: string): Es | undefined {
  const found = tagsIn(comment).find(({ tag }) => tag === "type");
  return found && typeFrom(asTypeScript(found.type));
}

/** Each `@typedef` and `@callback` as a TypeScript declaration. */
export function typedefsIn(comment: string): Es[] {
  return comment.split(/(?=@(?:typedef|callback)\b)/).flatMap((part) => {
    const [head, ...tags] = tagsIn(part);
    if (!head || !/^(typedef|callback)$/.test(head.tag)) return [];
    const fields = tags
      .filter(({ tag }) => tag.startsWith("prop"))
      .map((tag) => ({ ...tag, name: `${head.name}.${tag.name}` }));
    const returned = asTypeScript(tags.find(({ tag }) => tag.startsWith("return"))?.type ?? "*");
    return list(
      parse(
        "doc.ts",
        `type ${head.name} = ${head.tag === "callback" ? `() => ${returned}` : withFields(head, fields)};`,
      ).program,
      "body",
    );
  });
}

function withFields({ name, type }: Tag, tags: Tag[]): string {
  const fields = tags.flatMap((tag) => {
    const key = tag.name.startsWith(name) && /^(?:\[\])?\.([\w$]+)$/.exec(tag.name.slice(name.length))?.[1];
    // Docs seldom trouble to say that an option may be left out.
    const isOptional = tag.optional || /^opt(s|ions)?$/.test(name);
    return key ? `${key}${isOptional ? "?" : ""}: ${withFields(tag, tags)}` : [];
  });
  return fields.length > 0 ? `{ ${fields.join("; ")} }${/\[\]$|^Array/.test(type) ? "[]" : ""}` : asTypeScript(type);
}

function tagsIn(comment: string): Tag[] {
  const text = comment.replace(/\n\s*\*/g, " ");
  return [...text.matchAll(/@(\w+)\s+(?:\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}\s*)?(\[?)((?:[\w$.]|\[\])*)/g)].map(
    ([, tag = "", type = "*", bracket, name = ""]) => ({
      tag,
      type: type.trim(),
      name,
      optional: Boolean(bracket) || type.endsWith("="),
    }),
  );
}

function typeFrom(source: string): Es | undefined {
  return child(list(parse("doc.ts", `type T = ${source}`).program, "body")[0], "typeAnnotation");
}

function asTypeScript(type: string): string {
  return type
    .replace(/\.</g, "<")
    .replace(/^\?(.+)/, "$1 | null")
    .replace(/^(\.\.\.|!)|=$/g, "")
    .replace(/\*|^\?$/g, "any")
    .replace(/^function\b.*/i, "Function")
    .replace(/\bobject\b(?!<)/gi, "any")
    .replace(/\barray\b/, "Array")
    .replace(/\b(int|integer|float)\b/gi, "number")
    .replace(/\b(String|Number|Boolean)\b/g, (word) => word.toLowerCase());
}
