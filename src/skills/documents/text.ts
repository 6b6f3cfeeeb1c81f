import { UsageError } from "../../run/errors.ts";

export interface Source {
  name: string;
  /** What an error calls it. */
  label: string;
  bytes: Buffer;
  isHtml: boolean;
  /** As a server declared it. */
  charset?: string | undefined;
}

const fix: string = "Save it as .docx, or as UTF-8 Markdown or text.";

/** By the bytes that a file starts with. */
const unreadable: [start: string, what: string][] = [
  ["%PDF-", "a PDF"],
  ["\xd0\xcf\x11\xe0", "an old Word .doc, or an Office file with a password"],
  ["{\\rtf", "an RTF file"],
];

export async function textOf(source: Source): Promise<string> {
  const start = source.bytes.toString("latin1", 0, 8);
  const what = unreadable.find(([signature]) => start.startsWith(signature))?.[1];
  if (what) throw new UsageError(`${source.label} is ${what}, which xiyou cannot read. ${fix}`);
  if (start.startsWith("PK\x03\x04")) return (await import("./docx.ts")).docxText(source);
  if (start !== "" && /\.docx$/i.test(source.name))
    throw new UsageError(`${source.label} is not a valid .docx. ${fix}`);
  const text = decoded(source, start);
  if (text === undefined || text.includes("\0")) {
    throw new UsageError(`${source.label} is not UTF-8 text: it is binary, or in an encoding such as GBK. ${fix}`);
  }
  return source.isHtml ? (await import("./html.ts")).htmlText(text) : text;
}

function decoded({ bytes, charset = "utf-8" }: Source, start: string): string | undefined {
  const marked = { "\xff\xfe": "utf-16le", "\xfe\xff": "utf-16be", "\xef\xbb": "utf-8" }[start.slice(0, 2)];
  try {
    return new TextDecoder(marked ?? charset, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}
