import { Ajv } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { parse } from "yaml";
import { readUserText } from "../run/user-text.ts";

export function isStructured(name: string): boolean {
  return /\.(json|ya?ml)$/i.test(name);
}

/** YAML and JSON as plain data, and anything else as its text. */
export function parseData(name: string, text: string): unknown {
  if (!isStructured(name)) return text;
  const bare = text.replace(/^\uFEFF/, "");
  // Steps get the data as JSON, so YAML that JSON cannot hold fails here.
  return JSON.parse(/\.json$/i.test(name) ? bare : JSON.stringify(parse(bare, { logLevel: "error" })));
}

/** Gives the faults of a value against the JSON Schema in a file. */
export function schemaCheck(path: string): (data: unknown) => string[] {
  const { $schema = "", ...schema } = parseData(path, readUserText(path)) as { $schema?: string };
  const Dialect = /draft-0\d/.test($schema) ? Ajv : Ajv2020;
  const validate = new Dialect({ allErrors: true, strict: false, validateFormats: false }).compile(schema);
  return (data) => {
    validate(data);
    return (validate.errors ?? []).map(({ instancePath, message, params }) => {
      const detail = params.additionalProperty ?? params.allowedValues?.join(", ");
      return `Schema: ${instancePath || "the top level"} ${message}${detail ? ` (${detail})` : ""}.`;
    });
  };
}
