import { posix } from "node:path";
import { layoutOf } from "../../languages/layout.ts";
import type { Outline, Statement } from "../../languages/probing/specimen.ts";
import type { ProjectPath } from "../../languages/types.ts";
import { groupBy } from "../../run/collections.ts";
import { sha256 } from "../../run/files.ts";

/** These stand for the file that they are written in. */
const OF_THE_FILE: RegExp = /^(__(name|file|package|dirname|filename)(__)?|globals|meta)$/;
const FUNCTION: string = "a function";

/** What the names in one version stand for, followed through imports into the other files of its outline. */
export class Meanings {
  private readonly binders: Map<string, Statement[]>;
  private readonly functions: Set<string>;
  private readonly files: ProjectPath[];
  private readonly known = new Map<string, string>();

  constructor(
    { statements }: Outline,
    private readonly file: ProjectPath,
    /** By new path, the old one. */
    private readonly renames: Record<ProjectPath, ProjectPath> = {},
  ) {
    const bound = statements.flatMap((statement) => Object.keys(statement.binds).map((name) => ({ name, statement })));
    const groups = groupBy(bound, ({ name, statement }) => `${statement.file ?? file} ${name}`);
    this.binders = new Map([...groups].map(([key, group]) => [key, group.map(({ statement }) => statement)]));
    this.functions = new Set(statements.map((each) => `${each.file ?? file} ${each.scope.split(".")[0]}`));
    this.files = [...new Set(statements.map((each) => each.file ?? file))];
  }

  /** Equal in two versions if the name stands for the same. Empty for a local name or one of the language's own. */
  of(name: string, file: ProjectPath = this.file): string {
    const key = `${file} ${name}`;
    const known = this.known.get(key);
    if (known !== undefined) return known;
    this.known.set(key, "itself");
    const meaning = this.lookUp(name, file);
    this.known.set(key, meaning);
    return meaning;
  }

  /** Whether a name that stood for nothing in the file is now a function, whose own lines then count. */
  static isNewFunction(before: string, after: string): boolean {
    return before === "" && after === FUNCTION;
  }

  /** Two copies of a cache or a counter are not the one that there was. */
  isCopied(name: string): boolean {
    const isMadeIn = (file: ProjectPath): boolean =>
      this.binders.get(`${file} ${name}`)?.some((each) => !importOf(each, name) && each.depth === 0) ?? false;
    return this.files.filter(isMadeIn).length > 1;
  }

  private lookUp(name: string, file: ProjectPath): string {
    const binders = this.binders.get(`${file} ${name}`);
    if (!binders && OF_THE_FILE.test(name)) return file;
    if (!binders) return this.functions.has(`${file} ${name}`) ? FUNCTION : "";
    const meanings = binders.map((statement) => {
      const imported = importOf(statement, name);
      if (imported) return this.imported(file, ...imported);
      const field = fieldOf(statement, name);
      const reads = field ? statement.reads.filter((read) => field.includes(`"${read}"`)) : statement.reads;
      const madeFrom = reads.flatMap((read) => (read in statement.binds ? [] : this.of(read, file) || []));
      // Neither `export` nor the keyword of a declaration says anything of its value.
      const own = (field ?? statement.binds[name] ?? "")
        .replace(/^\{"type":"ExportNamedDeclaration","declaration":(.*),"specifiers".*$/s, "$1")
        .replace(/"kind":"(const|let|var)",|,"kind":"(const|let|var)"/, "");
      return [own, ...madeFrom.map(digest)].join(" ");
    });
    return meanings.join(" ");
  }

  private imported(user: ProjectPath, source: string, name: string): string {
    const pathOf = (file: ProjectPath): string => layoutOf(user).modules?.pathOf(file) ?? file;
    const isRelative = source.startsWith(".");
    const dots = /^\.*/.exec(source)?.[0].length ?? 0;
    const written = user.endsWith(".py")
      ? "../".repeat(Math.max(0, dots - 1)) + source.slice(dots).replaceAll(".", "/")
      : source;
    const path = pathOf(isRelative ? posix.join(posix.dirname(user), written) : written);
    const isAt = (file: ProjectPath): boolean =>
      pathOf(file) === path || (!isRelative && user.endsWith(".py") && pathOf(file).endsWith(`/${path}`));
    const home = this.files.find(isAt);
    const there = home && this.of(name, home);
    const renamed = Object.entries(this.renames).find((paths) => paths.some(isAt));
    return there || `${renamed?.[0] ?? path} ${name}`;
  }
}

/** The module and the name that a statement takes from it, if it is an import. */
export function importOf({ binds, signature }: Statement, local: string): [source: string, name: string] | undefined {
  const meaning = binds[local] ?? "";
  if (/"type":"Import(From)?"\}$/.test(signature)) return meaning.split(" ", 2) as [string, string];
  if (!/^\{"type":"(Import|Variable)Declaration"/.test(meaning)) return undefined;
  const node = JSON.parse(meaning) as Json;
  const specifier = node.specifiers?.find((each) => each.local?.name === local);
  if (specifier) return [node.source?.value ?? "", specifier.imported?.name ?? specifier.type ?? ""];
  for (const { id, init } of node.declarations ?? []) {
    const source = init?.callee?.name === "require" ? init.arguments?.[0]?.value : undefined;
    const taken =
      id?.name === local ? "*" : id?.properties?.find(({ value }) => (value as Json)?.name === local)?.key?.name;
    if (typeof source === "string" && taken) return [source, taken];
  }
  return undefined;
}

/** A JavaScript class binds its fields, which mean what they did whatever becomes of its methods. */
function fieldOf({ binds }: Statement, name: string): string | undefined {
  if (!binds[name]?.includes('"type":"ClassBody"')) return undefined;
  const node = JSON.parse(binds[name]) as Json;
  const members = (node.declaration ?? node).body?.body;
  const own = members?.filter(({ key }) => key?.name === name.replace("#", "")) ?? [];
  return own.length > 0 ? JSON.stringify(own) : undefined;
}

/** The parts of a JavaScript signature that are read here. */
interface Json {
  type?: string;
  name?: string;
  value?: string;
  declaration?: Json;
  body?: { body?: Json[] };
  local?: Json;
  imported?: Json;
  source?: Json;
  id?: Json;
  init?: Json;
  callee?: Json;
  key?: Json;
  specifiers?: Json[];
  declarations?: Json[];
  arguments?: Json[];
  properties?: Json[];
}

/** Tables that are made from tables would otherwise grow without bound. */
function digest(meaning: string): string {
  return meaning.length > 64 ? sha256(meaning) : meaning;
}
