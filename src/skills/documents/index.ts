import { readFile, stat } from "node:fs/promises";
import { basename } from "node:path";
import { UsageError } from "../../run/errors.ts";
import { download } from "./download.ts";
import { maxBytes, maxCharacters, tooLarge } from "./limits.ts";
import { type Source, textOf } from "./text.ts";

interface InputDocument {
  name: string;
  text: string;
}

/** Reads a file, or a URL that the user gave, as text with `\n` line ends. Links inside it are never followed. */
export async function readDocument(pathOrUrl: string): Promise<InputDocument> {
  const source = isUrl(pathOrUrl) ? await download(pathOrUrl) : await readLocal(pathOrUrl);
  const text = (await textOf(source)).replace(/\r\n?/g, "\n");
  if (text.trim() === "") {
    throw new UsageError(
      `${source.label} is empty: it holds no text. Give a document with words; pictures are not read.`,
    );
  }
  if (text.length > maxCharacters) throw tooLarge(source.label, `${maxCharacters.toLocaleString("en")} characters`);
  return { name: source.name, text };
}

export function isUrl(pathOrUrl: string): boolean {
  return /^[a-z][a-z\d+.-]+:\/\//i.test(pathOrUrl);
}

async function readLocal(path: string): Promise<Source> {
  const refuse = ({ code, message }: NodeJS.ErrnoException): never => {
    throw new UsageError(
      code === "ENOENT" ? `${path} does not exist. Check the path.` : `Cannot read ${path}: ${message}`,
    );
  };
  const stats = await stat(path).catch(refuse);
  if (!stats.isFile()) throw new UsageError(`${path} is not a file. Give a Markdown, text or .docx file.`);
  if (stats.size > maxBytes) throw tooLarge(path);
  return {
    name: basename(path),
    label: path,
    bytes: await readFile(path).catch(refuse),
    isHtml: /\.html?$/i.test(path),
  };
}
