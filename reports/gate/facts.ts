import type { Finding, GatedFile, GateRecord } from "../../src/gate/types.ts";
import { groupBy } from "../../src/run/collections.ts";
import { someOf } from "../../src/run/words.ts";
import type { Tone } from "../facts.ts";
import { clip, number, oneLine, place, visible } from "../text.ts";
import { rules } from "./rules.ts";

// What every output of the gate says, worked out once.

export const levelTones: Record<Finding["level"], Tone> = { error: "bad", warning: "warn", note: "plain" };

/** The worst first, so that a limit cuts off what matters least. */
export function findings({ gate }: GateRecord): Finding[] {
  const rank = ({ level }: Finding): number => ["error", "warning", "note"].indexOf(level);
  const byFile = (a: Finding, b: Finding): number => Number(a.file > b.file) - Number(a.file < b.file);
  return [...gate.findings].sort((a, b) => rank(a) - rank(b) || byFile(a, b) || (a.line ?? 0) - (b.line ?? 0));
}

export function title({ rule, acceptedBy }: Finding): string {
  return rules[rule].title + (acceptedBy ? " (accepted)" : "");
}

export function where({ file, line }: Pick<Finding, "file" | "line">): string {
  return line ? place(file, line) : file;
}

export function sentence({ message, acceptedBy }: Pick<Finding, "message" | "acceptedBy">): string {
  return acceptedBy ? `${message} Accepted by ${acceptedBy}.` : message;
}

/** The finding and its call as plain text. */
export function explained(finding: Pick<Finding, "message" | "acceptedBy" | "call">): string {
  const message = clip(oneLine(sentence(finding)), 1000);
  return finding.call ? `${message}\n${callText(finding.call)}` : message;
}

export function callText({ source, before, after }: NonNullable<Finding["call"]>): string {
  const outcome = (text: string): string => clip(visible(text), 600).replaceAll("\n", `\n${" ".repeat(8)}`);
  return `${clip(visible(source.trimEnd()), 4000)}\nbefore: ${outcome(before)}\nafter:  ${outcome(after)}`;
}

export function remedies(record: GateRecord): string[] {
  return [...new Set(findings(record).flatMap((one) => (blocks(one) ? rules[one.rule].remedy : [])))];
}

/** Whether this finding alone would fail the gate. Unverified code that the policy allows is a note. */
export function blocks({ level, rule }: Finding): boolean {
  return level === "error" || (level === "warning" && rule === "unverified");
}

export function comparison({ gate: { base, head, shard } }: GateRecord): string {
  const part = shard ? `, shard ${shard.index} of ${shard.count}` : "";
  return `Compared the ${head} with ${base.commit.slice(0, 10)}, the merge base with ${base.ref}${part}.`;
}

export function files({ gate }: GateRecord): { judged: GatedFile[]; others: { status: string; paths: string }[] } {
  const order: GatedFile["status"][] = ["differs", "unverified", "accepted", "same"];
  const rest = gate.files.filter((file) => !order.includes(file.status));
  return {
    judged: order.flatMap((status) => gate.files.filter((file) => file.status === status)),
    others: [...groupBy(rest, (file) => file.status)].map(([status, group]) => ({
      status,
      paths: someOf(group.map(fileName), 8),
    })),
  };
}

export function fileName({ path, from }: GatedFile): string {
  return from ? `${from} → ${path}` : path;
}

export function reach({ changed, isCached }: GatedFile): string {
  const { reached = 0, total = 0 } = changed?.lines ?? {};
  const lines = total > 0 && `${number(reached)} of ${number(total)} changed ${total === 1 ? "line" : "lines"} ran`;
  return [lines, isCached && "cached"].filter(Boolean).join(", ");
}

/** Tells apart the findings of one rule in one function, by their order. Lines and inputs play no part. */
export function numbered(record: GateRecord): { finding: Finding; identity: string; ordinal: number }[] {
  const groups = groupBy(findings(record), ({ rule, file, scope }) => JSON.stringify([rule, file, scope ?? ""]));
  return [...groups].flatMap(([identity, group]) =>
    group
      .sort((a, b) => (a.line ?? 0) - (b.line ?? 0))
      .map((finding, index) => ({ finding, identity, ordinal: index + 1 })),
  );
}
