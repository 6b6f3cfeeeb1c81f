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

/** The file's own habits, and the project's prettier if it uses one. */
export function projectStyle(context: JobContext, file: ProjectPath, text: string): Style {
  const style = { ...bundledStyle(file), quote: habitsOf(parse(file, text)).quote };
  const folders = lineage(dirname(file)).map((folder) => join(context.workspace.original, folder));
  return folders.some(usesPrettier) ? { ...style, asProject: (texts) => projectFormat(context, file, texts) } : style;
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
async function projectFormat(
  { workspace, sandbox, signal }: JobContext,
  file: ProjectPath,
  texts: string[],
): Promise<string[] | undefined> {
  // A configuration may import packages, which the snapshot lacks. One copy serves the whole run.
  const copy = join(workspace.scratch, "prettier");
  if (!existsSync(copy)) {
    cpSync(workspace.original, copy, { recursive: true, verbatimSymlinks: true });
    linkPackages(workspace.root, copy);
  }
  const nearest = (name: string): string | undefined =>
    lineage(dirname(file))
      .map((folder) => join(copy, folder, name))
      .find((path) => existsSync(path));
  const request: FormatRequest = {
    program: nearest("node_modules/prettier") ?? asset("dist", "prettier", "index.mjs"),
    filepath: join(copy, file),
    ignorePath: nearest(".prettierignore") ?? join(copy, ".prettierignore"),
    texts,
  };
  const home = await mkdtemp(join(workspace.scratch, "prettier-"));
  try {
    const { exitCode, stdout } = await sandbox.run({
      purpose: "formatter",
      command: [process.execPath, asset("dist", "prettier", "as-project.mjs")],
      cwd: copy,
      read: [copy, ...nodeReadPaths(workspace.root)],
      write: [home],
      stdin: JSON.stringify(request),
      signal,
    });
    const answer = exitCode === 0 ? /^\[".*"\]$/s.exec(stdout.slice(stdout.lastIndexOf("\n") + 1)) : undefined;
    return answer ? (JSON.parse(answer[0]) as string[]) : undefined;
  } finally {
    await rm(home, { recursive: true, force: true });
  }
}
