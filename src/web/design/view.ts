import { lexer, type Token, type Tokens } from "marked";
import type { Block, Line } from "../../../reports/document.ts";
import { isStructured, parseData } from "../../phases/artifact.ts";
import { isRecord } from "../../run/collections.ts";
import type { Topic } from "../../test-design/render/mind-map.ts";
import type { FileView } from "./api.ts";

/** An artifact as plain text in blocks, so that nothing which a model wrote reaches the page as markup. */
export function viewOf(name: string, bytes: Buffer): FileView {
  const text = bytes.toString();
  if (isStructured(name)) return { blocks: dataBlocks(parseData(name, text)) };
  if (name.endsWith(".md")) return { blocks: lexer(text).flatMap(markdownBlocks) };
  if (name.endsWith(".mmd") && text.startsWith("mindmap\n")) return { tree: treeOf(text) };
  return /\.(txt|csv)$/.test(name) ? { blocks: [{ kind: "code", language: "text", text }] } : {};
}

function dataBlocks(data: unknown): Block[] {
  const parts: [string, unknown][] = isRecord(data) ? Object.entries(data) : [["items", data]];
  const facts = parts.filter(([, value]) => !isTable(value) && spelt(value));
  const line = facts.flatMap(([key, value]) => [{ code: key }, ` ${spelt(value)} `]);
  return [
    ...(facts.length > 0 ? [{ kind: "paragraph", text: line } satisfies Block] : []),
    ...parts.flatMap(([key, value]): Block[] =>
      isTable(value) ? [{ kind: "heading", text: `${key} (${value.length})` }, ...itemBlocks(value)] : [],
    ),
  ];
}

/** A table, unless the items hold tables of their own, as a case holds its steps. */
function itemBlocks(items: Record<string, unknown>[]): Block[] {
  if (items.some((item) => Object.values(item).some(isTable)))
    return items.map(({ id, title, ...rest }) => ({
      kind: "fold",
      title: [{ code: spelt(id) }, ` ${spelt(title)}`],
      open: items.length <= 3,
      blocks: dataBlocks(rest),
    }));
  const head = [...new Set(items.flatMap(Object.keys))];
  return [{ kind: "table", head, rows: items.map((item) => head.map((field) => spelt(item[field]))) }];
}

function spelt(value: unknown): string {
  if (Array.isArray(value)) return value.map(spelt).join(", ");
  if (!isRecord(value)) return String(value ?? "");
  return Object.entries(value)
    .map(([key, part]) => `${key}: ${spelt(part)}`)
    .join("\n");
}

function isTable(value: unknown): value is Record<string, unknown>[] {
  return Array.isArray(value) && value.length > 0 && value.every(isRecord);
}

function markdownBlocks(token: Token): Block[] {
  switch (token.type) {
    case "space":
    case "hr":
      return [];
    case "heading":
      return [{ kind: "heading", text: lineOf(token) }];
    case "code":
      return [{ kind: "code", language: "text", text: token.text }];
    case "list":
      return [{ kind: "list", items: token.items.map(lineOf) }];
    case "table": {
      const { header, rows } = token as Tokens.Table;
      return [{ kind: "table", head: header.map(textOf), rows: rows.map((cells) => cells.map(textOf)) }];
    }
    default:
      return [{ kind: "paragraph", text: lineOf(token) }];
  }
}

interface Inline {
  type?: string;
  raw?: string;
  text?: string;
  tokens?: Inline[];
}

function lineOf(token: Inline): Line {
  return (
    token.tokens?.map((part) => (part.type === "codespan" ? { code: part.text ?? "" } : textOf(part))) ?? textOf(token)
  );
}

const entities: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">" };

function textOf({ tokens, text, raw = "" }: Inline): string {
  return (
    tokens?.map(textOf).join("") ?? (text ?? raw).replace(/&(amp|lt|gt);/g, (entity) => entities[entity] ?? entity)
  );
}

function treeOf(diagram: string): Topic | undefined {
  const path: Topic[] = [];
  for (const [, indent = "", label = ""] of diagram.matchAll(/^( +)\w+\["(.*)"\]$/gm)) {
    const text = label.replace(/#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)));
    const topic: Topic = { text, children: [] };
    path.splice(indent.length / 2 - 1, Infinity, topic);
    path.at(-2)?.children.push(topic);
  }
  return path[0];
}
