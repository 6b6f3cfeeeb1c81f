import { type Block, type Diff, type Line, type Report, type Span, spans } from "./document.ts";
import type { Tone } from "./facts.ts";
import { stylesheet } from "./stylesheet.ts";
import { visible } from "./text.ts";

const marks: Record<Tone, string> = { good: "✓", warn: "?", bad: "✕", plain: "=" };
const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** One file with no script. Its policy lets it load nothing but its own images. */
export function toHtml({ title, subject, verdict, opening, sections }: Report): string {
  const anchor = (heading: string): string => heading.toLowerCase().replaceAll(" ", "-");
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>${verdict.title}: ${text(subject)} · xiyou</title>
<style>${stylesheet}</style>
</head>
<body>
<nav aria-label="Sections"><b>xiyou</b><a href="#verdict">Verdict</a>
${sections.map((section) => `<a href="#${anchor(section.title)}">${section.title}</a>`).join("\n")}
</nav>
<main>
<header id="verdict" class="${verdict.tone}">
<div class="subject">${title} · ${text(subject)}</div>
<h1><span aria-hidden="true">${marks[verdict.tone]}</span>${verdict.title}</h1>
${blocks(opening)}
</header>
${sections.map((one) => `<section id="${anchor(one.title)}"><h2>${one.title}</h2>\n${blocks(one.blocks)}</section>`).join("\n")}
</main>
</body>
</html>
`;
}

function blocks(items: Block[]): string {
  return items.map(block).join("\n");
}

function block(item: Block): string {
  switch (item.kind) {
    case "paragraph":
      return `<p>${inlineHtml(item.text)}</p>`;
    case "heading":
      return `<h3>${inlineHtml(item.text)}</h3>`;
    case "callout":
      return `<p class="callout ${item.tone}">${inlineHtml(item.text)}</p>`;
    case "list":
      return `<ul>${item.items.map((line) => `<li>${inlineHtml(line)}</li>`).join("")}</ul>`;
    case "table":
      return table(item.head, item.rows);
    case "code":
      return `<pre class="${item.language}">${text(item.text)}</pre>`;
    case "figures":
      return `<dl>${item.figures.map(({ label, value }) => `<div><dt>${label}</dt><dd>${value}</dd></div>`).join("")}</dl>`;
    case "chart": {
      const source = `data:image/png;base64,${Buffer.from(item.chart.bytes).toString("base64")}`;
      return `<figure><img alt="${item.chart.title}" src="${source}"></figure>`;
    }
    case "fold":
      return `<details${item.open ? " open" : ""}><summary>${inlineHtml(item.title)}</summary>${blocks(item.blocks)}</details>`;
    case "diff":
      return diff(item);
  }
}

/** A table of sentences stacks on a narrow screen, where each cell shows its column's name. */
function table(head: string[], rows: Line[][]): string {
  const wordy = head.length > 2 && rows.some((cells) => cells.some(Array.isArray));
  const cell = (line: Line, column: number): string =>
    `<td${wordy ? ` data-name="${head[column]}"` : ""}>${inlineHtml(line)}</td>`;
  const body = rows.map((cells) => `<tr>${cells.map(cell).join("")}</tr>`).join("\n");
  const names = head.map((name) => `<th>${name}</th>`).join("");
  return `<div class="table${wordy ? " wordy" : ""}"><table><thead><tr>${names}</tr></thead><tbody>${body}</tbody></table></div>`;
}

function diff({ patch, unreached }: Diff): string {
  const hunks = patch.hunks.map(({ oldStart, newStart, lines }) => {
    let [before, after] = [oldStart, newStart];
    const rows = lines.map((line) => {
      const code = text(line.replace(/\r$/, ""));
      const row = (kind: string, left: number | "", right: number | "", missed = false): string =>
        `<tr class="${kind}"><td>${left}<td>${right}<td>${code}${missed ? '<i class="badge warn">not reached</i>' : ""}`;
      if (line.startsWith("-")) return row("removed", before, "", unreached.before.has(before++));
      if (line.startsWith("+")) return row("added", "", after, unreached.after.has(after++));
      if (line.startsWith("\\")) return row("remark", "", "");
      const missed = unreached.before.has(before) || unreached.after.has(after);
      return row("context", before++, after++, missed);
    });
    return `<tbody>${rows.join("")}</tbody>`;
  });
  return `<div class="diff"><table>${hunks.join("\n")}</table></div>`;
}

/** Holds no line feed, so that it can also stand inside Markdown. */
export function inlineHtml(line: Line): string {
  return spans(line).map(span).join("").replaceAll("\n", "&#10;");
}

function span(part: Span): string {
  if (typeof part === "string") return text(part);
  if ("badge" in part) return `<b class="badge ${part.tone}">${text(part.badge)}</b>`;
  return `<code>${text("link" in part ? part.link : part.code)}</code>`;
}

function text(value: string): string {
  return escapeHtml(visible(value));
}

/** For an element's content. Users' text never goes into an attribute. */
export function escapeHtml(value: string): string {
  return value.replace(/[&<>]/g, (sign) => entities[sign] ?? sign);
}
