import { wordsIn } from "../../run/words.ts";
import { lineFinder } from "../syntax/lines.ts";
import { child, descendants, dotted, type Es, keyOf, list, parse } from "./probing/estree.ts";

/** One for each module that a file asks for, and one more for each name that it takes from there. */
export interface Request {
  specifier: string;
  name?: string;
  line: number;
  /** By `import` or `export from`, and not by `require`. */
  isImport: boolean;
}

export function requestsIn(file: string, text: string): Request[] {
  const lineOf = lineFinder(text);
  return descendants(parse(file, text).program).flatMap((node) => {
    const isTaken = node.type === "VariableDeclarator" && child(node, "id")?.type === "ObjectPattern";
    const specifier = isTaken ? requiredBy(child(node, "init")) : (child(node, "source")?.value ?? requiredBy(node));
    if (typeof specifier !== "string") return [];
    const names = isTaken
      ? list(child(node, "id"), "properties").flatMap((each) =>
          child(each, "value", "right") ? [] : (keyOf(each) ?? []),
        )
      : [undefined, ...list(node, "specifiers").flatMap((each) => importedBy(each) ?? [])];
    return names.map((name) => ({ specifier, name, line: lineOf(node.start), isImport: Boolean(node.source) }));
  });
}

/** Whether a module may export a name itself, and the modules whose exports it passes on. */
export function exportsOf(file: string, text: string): { has(name: string): boolean; passedOn: string[] } {
  const { program, error } = parse(file, text);
  const statements = list(program, "body").filter(({ type }) => type.startsWith("Export"));
  if (error || statements.length === 0) {
    // CommonJS can build its exports in any way, so all that can be told is that a plain module never spells the name.
    const isPlain =
      !error && /\bexports\b/.test(text) && !/\brequire\s*\(|\]\s*=[^=]|=\s*(new|\[)|\bextends\b/.test(text);
    return {
      has: (name) => !isPlain || name === "default" || wordsIn(text).has(name),
      passedOn: [],
    };
  }
  const names = statements.flatMap((each) => {
    if (each.type === "ExportDefaultDeclaration") return "default";
    const declaration = child(each, "declaration");
    const declared = [declaration, ...list(declaration, "declarations")].flatMap((one) => child(one, "id") ?? []);
    const exported = [each, ...list(each, "specifiers")].flatMap((one) => child(one, "exported") ?? []);
    return [...declared.flatMap(descendants), ...exported].map(({ name, value }) => name ?? value);
  });
  const starred = statements.filter((each) => each.type === "ExportAllDeclaration" && !each.exported);
  return { has: (name) => names.includes(name), passedOn: starred.map((each) => String(child(each, "source")?.value)) };
}

function requiredBy(node: Es | undefined): unknown {
  if (node?.type === "TSExternalModuleReference") return child(node, "expression")?.value;
  return (
    node?.type === "CallExpression" && dotted(child(node, "callee")) === "require" && list(node, "arguments")[0]?.value
  );
}

function importedBy(specifier: Es): string | undefined {
  if (specifier.type === "ImportDefaultSpecifier") return "default";
  return child(specifier, specifier.type === "ExportSpecifier" ? "local" : "imported")?.name;
}
