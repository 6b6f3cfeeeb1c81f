import type { VNode } from "preact";
import { type Line, prose, type Span, spans } from "../../reports/document.ts";
import { visible } from "../../reports/text.ts";

/** A sentence in which `backticks` mark code. */
export function Prose({ text }: { text: string }): VNode {
  return <Inline line={prose(text)} />;
}

export function Inline({ line }: { line: Line }): VNode {
  return <>{spans(line).map(span)}</>;
}

function span(part: Span): VNode | string {
  if (typeof part === "string") return visible(part);
  if ("badge" in part) return <span class={`badge ${part.tone}`}>{part.badge}</span>;
  return <code>{visible("link" in part ? part.link : part.code)}</code>;
}

const relative: Intl.RelativeTimeFormat = new Intl.RelativeTimeFormat("en", { numeric: "auto" });

export function Ago({ time }: { time: string }): VNode {
  const date = new Date(time);
  return (
    <time dateTime={time} title={date.toLocaleString()}>
      {ago(date)}
    </time>
  );
}

function ago(date: Date): string {
  const minutes = Math.floor((Date.now() - date.getTime()) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return relative.format(-minutes, "minute");
  if (minutes < 24 * 60) return relative.format(-Math.floor(minutes / 60), "hour");
  return date.toLocaleDateString(undefined, { dateStyle: "medium" });
}
