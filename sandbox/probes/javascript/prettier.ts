// Formats texts with a project's prettier and its configuration, either of which may run the project's code.
import { createRequire } from "node:module";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import type * as Prettier from "prettier";

export interface FormatRequest {
  /** Prettier's folder or entry point. */
  program: string;
  filepath: string;
  ignorePath: string;
  texts: string[];
}

const { program, filepath, ignorePath, texts } = (await json(process.stdin)) as FormatRequest;
const loaded = await import(pathToFileURL(createRequire(import.meta.url).resolve(program)).href);
const prettier = (loaded.default ?? loaded) as typeof Prettier;
const options = await prettier.resolveConfig(filepath, { editorconfig: true });
const { ignored } = await prettier.getFileInfo(filepath, { ignorePath });
const formatted = ignored
  ? []
  : await Promise.all(texts.map((text) => prettier.format(text, { ...options, filepath })));
// A configuration or a plugin may have printed something first.
process.stdout.write(`\n${JSON.stringify(formatted)}`);
