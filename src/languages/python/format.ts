import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import type * as Ruff from "@astral-sh/ruff-wasm-nodejs";
import { parse as parseToml } from "smol-toml";
import type { Style } from "../syntax/language.ts";
import type { JobContext } from "../types.ts";
import { pythonOf } from "./project/toolchain.ts";

interface RuffSettings {
  "line-length"?: unknown;
  format?: { "quote-style"?: unknown };
}

interface Settings extends RuffSettings {
  tool?: { black?: { "line-length"?: unknown; line_length?: unknown }; ruff?: RuffSettings };
}

/** The project's line length and quotes, with its own black if it has one, else the bundled formatter. */
export async function projectStyle(context: JobContext): Promise<Style> {
  const { original } = context.workspace;
  const python = pythonOf(context.workspace);
  const read = (name: string): Promise<string> => readFile(join(original, name), "utf8").catch(() => "");
  const [project, ...ruffFiles] = (await Promise.all(["pyproject.toml", ".ruff.toml", "ruff.toml"].map(read))).map(
    settings,
  );
  const linters = await Promise.all([".flake8", "setup.cfg", "tox.ini"].map(read));
  const black = project?.tool?.black;
  const ruff = [...ruffFiles, project?.tool?.ruff];
  const lengths = [
    black && (black["line-length"] ?? black.line_length ?? 88),
    ...ruff.map((each) => each?.["line-length"]),
    ...linters.map((text) => /^max[-_]line[-_]length\s*[=:]\s*(\d+)/m.exec(text)?.[1]),
  ];
  const lineLength = lengths.map(Number).find((length) => Number.isInteger(length) && length > 0);
  const format: Style["format"] = async (text, length) =>
    (python.hasBlack ? await blackFormat(context, text, length) : undefined) ?? bundledFormat(text, length);
  const asProject: Style["asProject"] = async (texts) => {
    const formatted = await Promise.all(texts.map((text) => format(text, lineLength ?? 88)));
    return formatted.every((text) => text !== undefined) ? formatted : undefined;
  };
  const hasFormatter = black || ruff.some((each) => Object.keys(each ?? {}).length > 0);
  return {
    lineLength,
    quote: ruff.some((each) => each?.format?.["quote-style"] === "single") ? "'" : '"',
    format,
    ...(hasFormatter && { asProject }),
  };
}

export function bundledFormat(text: string, lineLength: number): string | undefined {
  const { Workspace, PositionEncoding } = createRequire(import.meta.url)("@astral-sh/ruff-wasm-nodejs") as typeof Ruff;
  const options = { "line-length": Math.min(lineLength, 320), format: { "quote-style": "preserve" } };
  const workspace = new Workspace(options, PositionEncoding.Utf16);
  try {
    return workspace.format(text);
  } catch {
    return undefined;
  } finally {
    workspace.free();
  }
}

async function blackFormat(
  { workspace, sandbox, signal }: JobContext,
  text: string,
  lineLength: number,
): Promise<string | undefined> {
  const folder = await mkdtemp(join(workspace.scratch, "black-"));
  try {
    const { exitCode, stdout } = await sandbox.run({
      purpose: "formatter",
      command: [
        pythonOf(workspace).executable,
        "-m",
        "black",
        "--quiet",
        "--skip-string-normalization",
        `--line-length=${lineLength}`,
        "-",
      ],
      cwd: folder,
      read: pythonOf(workspace).readPaths,
      write: [folder],
      stdin: text,
      signal,
    });
    return exitCode === 0 ? stdout : undefined;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A file that does not parse sets no style. */
function settings(text: string): Settings {
  try {
    return parseToml(text.replace(/^\uFEFF/, "")) as Settings;
  } catch {
    return {};
  }
}
