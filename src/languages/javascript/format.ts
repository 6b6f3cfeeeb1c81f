import { cpSync, existsSync, readdirSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import type * as Prettier from "prettier";
import type { FormatRequest } from "../../../sandbox/probes/javascript/prettier.ts";
import { asset } from "../../run/assets.ts";
import { linkPackages } from "../../run/workspace/node-packages.ts";
import { lineage } from "../../run/workspace/paths.ts";
import type { Style } from "../syntax/language.ts";
import type { JobContext, ProjectPath } from "../types.ts";
import { habitualOptions } from "./prettier-options.ts";
import { nodeReadPaths } from "./resolve/read-paths.ts";
import { habitsOf } from "./syntax/habits.ts";
import { parse } from "./syntax/parse.ts";
import { manifestIn } from "./testing/packages.ts";

/** A formatter that reads a text on stdin, once `flags` are given the file's path. */
interface Formatter {
  settings: RegExp;
  program: string;
  flags(file: ProjectPath): string[];
}

const FORMATTERS: Formatter[] = [
  {
    settings: /^\.?biome\.jsonc?$/,
    program: "node_modules/@biomejs/biome/bin/biome",
    flags: (file) => ["format", `--stdin-file-path=${file}`],
  },
  {
    settings: /^(\.oxfmtrc\.|oxfmt\.config\.)/,
    program: "node_modules/oxfmt/bin/oxfmt",
    flags: (file) => [`--stdin-filepath=${file}`],
  },
];

/** The file's own habits, and the project's formatter if it uses one. */
export function projectStyle(context: JobContext, file: ProjectPath, text: string): Style {
  const style = { ...bundledStyle(file), quote: habitsOf(parse(file, text)).quote };
  const folders = lineage(dirname(file)).map((folder) => join(context.workspace.original, folder));
  if (folders.some(usesPrettier)) return { ...style, asProject: (texts) => withPrettier(context, file, texts) };
  const names = folders.flatMap((folder) => readdirSync(folder));
  const formatter = FORMATTERS.find(({ settings }) => names.some((name) => settings.test(name)));
  return formatter ? { ...style, asProject: (texts) => withFormatter(formatter, context, file, texts) } : style;
}

export function bundledStyle(file: ProjectPath): Style {
  return { quote: '"', format: (text, lineLength) => bundledFormat(file, text, lineLength) };
}

function bundledFormat(file: ProjectPath, text: string, printWidth: number): Promise<string | undefined> {
  const load = (name: string): unknown => createRequire(import.meta.url)(asset("dist", "prettier", `${name}.cjs`));
  const options: Prettier.Options = {
    ...habitualOptions(file, text),
    printWidth,
    filepath: file,
    parser: /\.[cm]?tsx?$/.test(file) ? "babel-ts" : "babel",
    plugins: [load("plugins/babel"), load("plugins/estree")] as Prettier.Plugin[],
    quoteProps: "preserve",
    embeddedLanguageFormatting: "off",
  };
  return (load("standalone") as typeof Prettier).format(text, options).catch(() => undefined);
}

/** A copy in node_modules is no sign of use: other packages bring one. */
function usesPrettier(folder: string): boolean {
  const manifest = manifestIn(folder);
  const isConfigured = readdirSync(folder).some((name) => /^(\.prettierrc|prettier\.config\.)/.test(name));
  return isConfigured || "prettier" in { ...manifest, ...manifest.dependencies, ...manifest.devDependencies };
}

/** Undefined when prettier fails, or is told to ignore the file. */
async function withPrettier(context: JobContext, file: ProjectPath, texts: string[]): Promise<string[] | undefined> {
  const copy = copyWithPackages(context);
  const request: FormatRequest = {
    program: nearest(copy, file, "node_modules/prettier") ?? asset("dist", "prettier", "index.mjs"),
    filepath: join(copy, file),
    ignorePath: nearest(copy, file, ".prettierignore") ?? join(copy, ".prettierignore"),
    texts,
  };
  const output = await runNode(context, [asset("dist", "prettier", "as-project.mjs")], JSON.stringify(request));
  const answer = output && /^\[".*"\]$/s.exec(output.slice(output.lastIndexOf("\n") + 1));
  return answer ? (JSON.parse(answer[0]) as string[]) : undefined;
}

/** Undefined when it is not installed, or fails. */
async function withFormatter(
  { program, flags }: Formatter,
  context: JobContext,
  file: ProjectPath,
  texts: string[],
): Promise<string[] | undefined> {
  const script = nearest(copyWithPackages(context), file, program);
  if (!script) return undefined;
  const formatted = await Promise.all(texts.map((text) => runNode(context, [script, ...flags(file)], text)));
  return formatted.every((text): text is string => Boolean(text)) ? formatted : undefined;
}

/** A configuration may import packages, which the snapshot lacks. One copy serves the whole run. */
function copyWithPackages({ workspace }: JobContext): string {
  const copy = join(workspace.scratch, "formatter");
  if (!existsSync(copy)) {
    cpSync(workspace.original, copy, { recursive: true, verbatimSymlinks: true });
    linkPackages(workspace.root, copy);
  }
  return copy;
}

function nearest(copy: string, file: ProjectPath, name: string): string | undefined {
  return lineage(dirname(file))
    .map((folder) => join(copy, folder, name))
    .find((path) => existsSync(path));
}

/** What a script prints, if it succeeds. */
async function runNode(context: JobContext, words: string[], stdin: string): Promise<string | undefined> {
  const { workspace, sandbox, signal } = context;
  const copy = copyWithPackages(context);
  const home = await mkdtemp(join(workspace.scratch, "formatter-"));
  try {
    const { exitCode, stdout } = await sandbox.run({
      purpose: "formatter",
      command: [process.execPath, ...words],
      cwd: copy,
      read: [copy, ...nodeReadPaths(workspace.root)],
      write: [home],
      stdin,
      signal,
    });
    return exitCode === 0 ? stdout : undefined;
  } finally {
    await rm(home, { recursive: true, force: true });
  }
}
