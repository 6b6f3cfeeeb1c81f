import { visible } from "../../../reports/text.ts";
import { groupBy } from "../../run/collections.ts";
import type { Case } from "../artifacts.ts";
import { labels } from "./labels.ts";
import type { Design } from "./tables.ts";

export interface Topic {
  text: string;
  children: Topic[];
}

/** Mermaid refuses a long diagram, so it stops at the cases. */
const mermaidDepth: number = 3;

/** Domain, point, case, step, expected result. A case appears once, under its first point. */
export function caseTree({ requirements, models, points, cases }: Design): Topic {
  const say = labels[requirements.language];
  const topic = (text: string, children: Topic[] = []): Topic => ({ text, children });
  const caseTopic = ({ id, priority, title, preconditions, steps }: Case): Topic =>
    topic(`${id} ${priority} ${title}`, [
      ...preconditions.map((text) => topic(`${say.preconditions}${say.colon}${text}`)),
      ...steps.map(({ action, expected }, index) => topic(`${index + 1}. ${action}`, [topic(expected)])),
    ]);
  const domains = [...groupBy(cases, (item) => item.domain)].map(([domain, own]) =>
    topic(
      models.domains.find(({ id }) => id === domain)?.name ?? domain,
      [...groupBy(own, (item) => item.points[0] ?? "")].map(([point, some]) =>
        topic(`${point} ${points.points.find(({ id }) => id === point)?.title ?? ""}`, some.map(caseTopic)),
      ),
    ),
  );
  return topic(requirements.title, domains);
}

export function mermaid(root: Topic): string {
  const lines = ["mindmap"];
  const add = ({ text, children }: Topic, depth: number): void => {
    // Mermaid reads a label as Markdown and HTML, and `%%` anywhere as a directive.
    const label = visible(text)
      .replace(/\s+/g, " ")
      .trim()
      .replace(/^-|(?<=^\d+)\.|[!-+/:-@[-`{-~]/g, (sign) => `#${sign.charCodeAt(0)};`);
    lines.push(`${"  ".repeat(depth + 1)}n${lines.length}["${label}"]`);
    if (depth < mermaidDepth) for (const child of children) add(child, depth + 1);
  };
  add(root, 0);
  return `${lines.join("\n")}\n`;
}

/** FreeMind's format, which Freeplane and XMind open too. It is ASCII, since the file declares no encoding. */
export function freeMind(root: Topic): string {
  const node = ({ text, children }: Topic, indent: string): string => {
    // These tools show a text that starts with <html> as a page, and Freeplane runs one that starts with = as a formula.
    const inert = visible(text)
      .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
      .replace(/^(?=\s*(=|<html))/i, "\u200b");
    const open = `${indent}<node TEXT="${inert.replace(/[^ -~]|["&<>]/gu, (sign) => `&#${sign.codePointAt(0)};`)}"`;
    if (children.length === 0) return `${open}/>\n`;
    return `${open}>\n${children.map((child) => node(child, `${indent}  `)).join("")}${indent}</node>\n`;
  };
  return `<map version="1.0.1">\n${node(root, "")}</map>\n`;
}
