import { type Document, type ParseOptions, parseDocument, type ToJSOptions } from "yaml";
import { UsageError } from "./errors.ts";

const hint: string =
  'Indent with plain spaces, and type a plain ": " after each key. Text that holds ": " or starts with *, @ or a bracket needs quotes.';

/** The data in YAML or JSON that a person wrote. An error calls it `name`. */
export function parseYaml(text: string, name: string, options?: ParseOptions): unknown {
  return dataIn(parseDocument(text, { logLevel: "error", ...options }), name);
}

export function dataIn(document: Document, name: string, options?: ToJSOptions): unknown {
  try {
    if (document.errors[0]) throw document.errors[0];
    // An unquoted glob such as *.py parses, as an alias, and fails only here.
    return document.toJS(options);
  } catch (error) {
    throw new UsageError(`${name} is not valid YAML or JSON: ${(error as Error).message.trim()}\n${hint}`);
  }
}
