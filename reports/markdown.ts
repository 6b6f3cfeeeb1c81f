import { fenceFor } from "../src/run/words.ts";
import { type Block, type Diff, type Line, type Report, type Span, spans } from "./document.ts";
import { escapeHtml, inlineHtml } from "./html.ts";
import { oneLine, visible } from "./text.ts";

export function toMarkdown({ title, subject, verdict, opening, sections }: Report): string {
  const parts = [
    `# ${title}: ${inline(subject)}`,
    `## Verdict: ${verdict.title}`,
    ...opening.map(block),
    ...sections.flatMap((section) => [`## ${section.title}`, ...section.blocks.map(block)]),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

export function block(item: Block): string {
  switch (item.kind) {
    case "paragraph":
      return inline(item.text);
    case "heading":
      return `### ${inline(item.text)}`;
    case "callout":
      return `> **${item.tone === "plain" ? "Note" : "Warning"}:** ${inline(item.text)}`;
    case "list":
      return item.items.map((line) => `- ${inline(line)}`).join("\n");
    case "table":
      return [row(item.head), `|${"---|".repeat(item.head.length)}`, ...item.rows.map(row)].join("\n");
    case "code":
      return fenced(item.language, item.text);
    case "figures":
      return item.figures.map(({ label, value }) => `- ${label}: **${value}**`).join("\n");
    case "chart":
      return `![${item.chart.title}](${item.chart.path})`;
    case "fold": {
      const body = item.blocks.map(block).join("\n\n");
      if (item.open) return `### ${inline(item.title)}\n\n${body}`;
      return `<details><summary>${inlineHtml(item.title)}</summary>\n\n${body}\n\n</details>`;
    }
    case "diff":
      return fenced("diff", hunks(item));
  }
}

function hunks({ patch }: Diff): string {
  return patch.hunks
    .flatMap((hunk) => [`@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`, ...hunk.lines])
    .map((line) => line.replace(/\r$/, ""))
    .join("\n");
}

function row(cells: Line[]): string {
  return `| ${cells.map(inline).join(" | ")} |`;
}

function inline(line: Line): string {
  const text = spans(line).map(span).join("").trim();
  // At the start of a line these would open a list or draw a rule.
  return text.replace(/^[-+]/, "\\$&").replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

function span(part: Span): string {
  if (typeof part === "string") return escapeMarkdown(visible(part).replace(/\s*\n\s*/g, " "));
  if ("badge" in part) return `**${escapeMarkdown(part.badge)}**`;
  if ("link" in part) return `[${part.link}](${part.link})`;
  const code = oneLine(part.code);
  // Renderers disagree about pipes in a table's code spans, and about backticks and spaces at a span's ends.
  if (/[|`]|^ | $|^$/.test(code)) return `<code>${code.replace(/[^\p{L}\p{N} ]/gu, entity)}</code>`;
  return `\`${code}\``;
}

function escapeMarkdown(text: string): string {
  return escapeHtml(text.replace(/[\\`*[\]|~#$!]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&"));
}

function entity(sign: string): string {
  return `&#${sign.codePointAt(0)};`;
}

function fenced(language: string, text: string): string {
  const fence = fenceFor(text);
  return `${fence}${language}\n${visible(text)}\n${fence}`;
}
