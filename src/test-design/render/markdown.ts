import type { Section } from "../../../reports/document.ts";
import { block } from "../../../reports/markdown.ts";
import type { Table } from "./tables.ts";

export function markdown(title: string, sections: Section[]): string {
  const text = (words: string): string => block({ kind: "paragraph", text: words });
  const parts = sections.flatMap((section) => [`## ${text(section.title)}`, ...section.blocks.map(block)]);
  return `${[`# ${text(title)}`, ...parts].join("\n\n")}\n`;
}

export function tableSection({ title, head, rows }: Table): Section {
  return { title, blocks: [{ kind: "table", head, rows }] };
}
