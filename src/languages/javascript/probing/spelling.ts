import type { Action, Form, Value } from "../../probing/inputs.ts";
import type { Spelling, Surroundings } from "../../probing/script.ts";
import { fillTemplate } from "../../probing/template.ts";
import { isTypedArray } from "./builtins.ts";

const RESERVED: ReadonlySet<string> = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false finally for function if
  implements import in instanceof interface let new null package private protected public return static super switch this throw true try typeof
  undefined var void while with yield world scene test assert show shared throws assertLike interfaceOf effects`.split(
    /\s+/,
  ),
);

export const spelling: Spelling = {
  sourceOf,
  fill,
  variableName(wish) {
    const name = wish
      .replace(/[^\p{L}\p{Mn}\p{Mc}\d_$]+(.)?/gu, (_, next = "") => next.toUpperCase())
      .replace(/^[A-Z]/, (first) => first.toLowerCase())
      .replace(/^(?=[\d\p{M}]|$)/u, "value");
    return RESERVED.has(name) ? `${name}Value` : name;
  },
  isChangeable: ({ kind, atom }) =>
    /^(bytes|date|datetime|tuple)$/.test(kind) || (kind === "code" && /^(new |\[)/.test(String(atom))),
  binding: (name, source) => `const ${name} = ${source};`,
};

export function quoted(text: string): string {
  // All that an editor might take for a line end, or not show.
  return JSON.stringify(text).replace(
    /[^ -~\p{L}\p{M}\p{N}\p{P}\p{S}]|\p{Script=Inherited}/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

function fill(action: Action, args: Value[], sources: string[], on: string, module: string): string {
  return fillTemplate(action, { sources, on, module, missing: "undefined" }, () => {
    const written = action.parameters.map(({ name, passed }) => {
      const source = sources[args.findIndex((arg) => arg.name === name)];
      return source && passed === "rest" ? `...${source}` : source;
    });
    return written
      .slice(0, written.findLastIndex(Boolean) + 1)
      .map((source) => source ?? "undefined")
      .join(", ");
  });
}

function sourceOf(value: Value, around: Surroundings): string {
  const { kind, atom = "", items = [], form } = value;
  const parts = items.map((item) => sourceOf(item, around));
  const list = `[${parts.join(", ")}]`;
  switch (kind) {
    case "none":
      return form?.flavour === "undefined" ? "undefined" : "null";
    case "text":
      return quoted(String(atom));
    case "bytes":
      return bytesOf(String(atom), form?.flavour);
    case "int":
      return form?.flavour === "bigint" ? `${BigInt(Math.round(Number(atom)))}n` : String(atom);
    case "date":
    case "datetime":
      return `new Date("${new Date(Math.max(-6e13, Math.min(2e14, Math.round(Number(atom) * 1000)))).toISOString().replace(".000", "")}")`;
    case "code":
      if (form?.flavour === "bigint" && /^-?\d+$/.test(String(atom))) return `${atom}n`;
      return String(atom).replaceAll("{module}", around.module);
    case "list":
    case "tuple":
      if (form?.flavour === "merged") return `Object.assign(${parts.join(", ")})`;
      if (form?.flavour === "sparse") return `[${parts.join(", , ")}]`;
      return isTypedArray(form?.flavour ?? "") ? `new ${form?.flavour}(${list})` : list;
    case "set":
      return `new Set(${list})`;
    case "stream":
      return `world.stream(${list}${optionsOf(form)})`;
    case "pair":
      return list;
    case "map":
      if (form?.flavour === "Map") return `new Map(${list})`;
      return objectOf(
        items.map(({ items: [key, item] = [] }) => [String(key?.atom), item ? sourceOf(item, around) : "null"]),
        form,
      );
    case "stub":
      return objectOf(
        items.map(({ name = "" }, index) => [name, parts[index] ?? "null"]),
        form,
      );
    case "made":
      return value.action ? fill(value.action, items, parts, "", around.module) : "null";
    case "callback":
      return `world.callback(${quoted(String(atom))}, ${parts.length > 0 ? list : "[undefined]"}${optionsOf(form)})`;
    case "failure":
      return `new Fails(${String(atom).replaceAll("{module}", around.module)})`;
    case "file":
      return parts[0] === undefined ? quoted(String(atom)) : `world.file(${quoted(String(atom))}, ${parts[0]})`;
    case "link":
      return value.link ? around.link(value.link) : "null";
    default:
      return String(atom);
  }
}

function optionsOf(form: Form | undefined): string {
  const options = [form?.flavour === "async" && "isAsync: true", form?.isMethod && "isMethod: true"].filter(Boolean);
  return options.length > 0 ? `, { ${options.join(", ")} }` : "";
}

function bytesOf(text: string, flavour = "Buffer"): string {
  // With memory of its own, so that a view of it can be told from a copy.
  if (flavour === "Buffer") return `Buffer.alloc(${text.length}, ${quoted(text)}, "latin1")`;
  const bytes = `new Uint8Array([${Buffer.from(text, "latin1").join(", ")}])`;
  return flavour === "Uint8Array"
    ? bytes
    : flavour === "DataView"
      ? `new DataView(${bytes}.buffer)`
      : `${bytes}.buffer`;
}

function objectOf(entries: [key: string, source: string][], form: Form | undefined): string {
  // Written plainly, `__proto__` would set the prototype.
  const written = entries.map(
    ([key, source]) =>
      `${key === "__proto__" ? `["${key}"]` : /^[A-Za-z_$][\w$]*$/.test(key) ? key : quoted(key)}: ${source}`,
  );
  // With nothing above it, the parent lets the object pass for a plain one.
  if (form?.flavour === "heir") written.unshift("__proto__: { __proto__: null, inherited: 1 }");
  return written.length > 0 ? `{ ${written.join(", ")} }` : "{}";
}
