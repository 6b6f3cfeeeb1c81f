import type { Action, Value } from "../../../probing/inputs.ts";
import type { Surroundings } from "../../../probing/script.ts";
import { fillTemplate } from "../../../probing/template.ts";

/** The names that a scenario may use, with the module that each comes from. */
export const IMPORTS: Record<string, string> = {
  Decimal: "decimal",
  Fraction: "fractions",
  date: "datetime",
  datetime: "datetime",
  timedelta: "datetime",
  timezone: "datetime",
  Path: "pathlib",
  UUID: "uuid",
  StringIO: "io",
  BytesIO: "io",
  Counter: "collections",
  OrderedDict: "collections",
  deque: "collections",
  asyncio: "asyncio",
  logging: "logging",
  re: "re",
  numpy: "numpy",
  pandas: "pandas",
};

const WRAPPERS: Record<string, string> = {
  frozenset: "frozenset",
  bytearray: "bytearray",
  deque: "deque",
  Counter: "Counter",
  OrderedDict: "OrderedDict",
  Path: "Path",
  Fraction: "Fraction",
  array: "numpy.array",
  series: "pandas.Series",
  frame: "pandas.DataFrame",
};

export function sourceOf(value: Value, around: Surroundings): string {
  const wrapper = WRAPPERS[value.form?.flavour ?? ""];
  const source = plainSource(value, around);
  return wrapper && value.kind !== "link" ? `${wrapper}(${source})` : source;
}

export function quoted(text: string): string {
  if (/^[ !#-[\]-~]*$/.test(text)) return `"${text}"`;
  const quote = text.includes('"') && !text.includes("'") ? "'" : '"';
  // All that an editor or Python itself might take for a line end, or not show, as with an accent that is stored apart.
  const body = text.replace(/[\\"'\p{C}\p{Z}\p{Script=Inherited}]/gu, (character) => {
    if (character === '"' || character === "'") return character === quote ? `\\${quote}` : character;
    return character === " " ? " " : escaped(character);
  });
  return quote + body + quote;
}

function escaped(character: string): string {
  const short = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" }[character];
  const code = character.codePointAt(0) ?? 0;
  const [letter, width] = code < 0x100 ? ["x", 2] : code < 0x10000 ? ["u", 4] : ["U", 8];
  return short ?? `\\${letter}${code.toString(16).padStart(width, "0")}`;
}

function plainSource(value: Value, around: Surroundings): string {
  const { atom = "", items = [], form } = value;
  const parts = items.map((item) => sourceOf(item, around));
  const list = parts.join(", ");
  const isAsync = form?.flavour === "async";
  switch (value.kind) {
    case "none":
      return "None";
    case "bool":
      return atom ? "True" : "False";
    case "int":
      return String(Math.trunc(Number(atom)));
    case "float":
      return /^-?\d+$/.test(String(atom)) ? `${atom}.0` : String(atom);
    case "text":
      return quoted(String(atom));
    case "bytes":
      return `b${quoted(String(atom).replace(/[^\0-\xff]/gu, "\xff")).replace(/[^\0-\x7f]/g, escaped)}`;
    case "decimal":
      return form?.flavour === "Fraction" ? `"${atom}"` : `Decimal("${atom}")`;
    case "date":
    case "datetime":
      return moment(value);
    case "duration":
      return Number(atom) % 86_400 ? `timedelta(seconds=${atom})` : `timedelta(days=${Number(atom) / 86_400})`;
    case "code":
      return String(atom).replaceAll("{module}", around.module);
    case "member":
      return String(atom).replace(/^(.*)(\.[^.]+)$/, (_, type: string, name: string) => around.type(type) + name);
    case "list":
      return `[${list}]`;
    case "tuple":
      return parts.length === 1 ? `(${list},)` : `(${list})`;
    case "set":
      return parts.length ? `{${list}}` : "set()";
    case "stream":
      return `world.${isAsync ? "async_stream" : "stream"}([${list}])`;
    case "map":
      return `{${list}}`;
    case "pair":
      return parts.join(": ");
    case "made":
      return value.action ? fill(value.action, items, parts, "", around.module) : "None";
    case "callback":
      return `world.callback(${quoted(String(atom))}${list && list !== "None" ? `, [${list}]` : ""}${isAsync ? ", is_async=True" : ""})`;
    case "failure":
      return `Fails(${String(atom).replaceAll("{module}", around.module)})`;
    case "stub":
      return `world.stub(${items.map((item, index) => `${item.name}=${parts[index]}`).join(", ")})`;
    case "file":
      return file(value, parts[0]);
    case "link":
      return value.link ? around.link(value.link) : "None";
  }
}

function file({ atom = "data.txt", items = [], form }: Value, content: string | undefined): string {
  if (form?.flavour === "open") {
    const isBinary = (items[0] ?? form.item?.forms[0])?.kind === "bytes";
    return `${isBinary ? "BytesIO" : "StringIO"}(${content ?? ""})`;
  }
  return content === undefined ? quoted(String(atom)) : `world.file(${quoted(String(atom))}, ${content})`;
}

function moment({ kind, atom, form }: Value): string {
  const at = new Date(Number(atom) * 1000);
  const day = [at.getUTCFullYear(), at.getUTCMonth() + 1, at.getUTCDate()];
  if (kind === "date") return `date(${day.join(", ")})`;
  const time = [at.getUTCHours(), at.getUTCMinutes(), at.getUTCSeconds(), at.getUTCMilliseconds() * 1000];
  while (time.at(-1) === 0) time.pop();
  const zones: Record<string, string> = { utc: "timezone.utc", zoned: "timezone(timedelta(hours=-5))" };
  const zone = zones[form?.flavour ?? ""];
  return `datetime(${[...day, ...time, ...(zone ? [`tzinfo=${zone}`] : [])].join(", ")})${form?.flavour === "time" ? ".time()" : ""}`;
}

/** By position for as long as none is left out, then by keyword. */
function argumentList(action: Action, args: Value[], sources: string[]): string {
  const written: string[] = [];
  if (args.length === 0) return "";
  const rest = action.parameters.find(({ passed }) => passed === "rest");
  const hasRest = rest !== undefined && args.some(({ name }) => name === rest.name);
  let inOrder = true;
  for (const { name, passed, optional } of action.parameters) {
    const source = sources[args.findIndex((arg) => arg.name === name)];
    if (source === undefined) inOrder &&= passed === "rest";
    else if (passed === "keywords") written.push(`**${source}`);
    else if (passed === "rest") inOrder && written.push(`*${source}`);
    else if (passed === "positional") inOrder && written.push(source);
    else {
      inOrder &&= passed === "either" && (!optional || hasRest);
      written.push(inOrder ? source : `${name}=${source}`);
    }
  }
  return written.join(", ");
}

export function fill(action: Action, args: Value[], sources: string[], on: string, module: string): string {
  return fillTemplate(action, { sources, on, module, missing: "None" }, () => argumentList(action, args, sources));
}
