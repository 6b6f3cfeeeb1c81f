import type { Finding, GateRecord } from "../../src/gate/types.ts";
import { verdicts } from "../facts.ts";
import type { Paint } from "../paint.ts";
import { firstOf, joined, painter, sandboxLines, shownCall } from "../paint.ts";
import { clip, oneLine } from "../text.ts";
import * as facts from "./facts.ts";

/** The closing text of a gate. It ends with a line feed. */
export function renderGate(record: GateRecord, { color }: { color: boolean }): string {
  const paint = painter(color);
  const { title, tone, meaning } = verdicts[record.status];
  const { judged, others } = facts.files(record);
  const row = (status: string, text: string, aside: string = ""): string =>
    `  ${paint("dim", status.padEnd(11))} ${oneLine(text)}${aside && paint("dim", ` (${aside})`)}`;
  const findings = facts.findings(record).map((one) => finding(one, paint));
  const rows = judged.map((file) => row(file.status, facts.fileName(file), facts.reach(file)));
  const notes = record.notes.map((note) => `  ${clip(oneLine(note), 400)}`);
  return joined([
    [
      `${paint(tone, `${title}:`)} ${oneLine(record.summary)}`,
      ...(tone === "warn" ? [paint(tone, meaning)] : []),
      paint("dim", oneLine(facts.comparison(record))),
    ],
    sandboxLines(record, paint),
    ...firstOf(findings, 30, "with --json").map((text) => [text]),
    [...firstOf(rows, 30, "with --json"), ...others.map(({ status, paths }) => row(status, paths))],
    notes.length > 0 ? [paint("plain", "Notes"), ...firstOf(notes, 8, "with --json")] : [],
    facts.remedies(record),
  ]);
}

function finding(one: Finding, paint: Paint): string {
  return [
    `${paint("plain", oneLine(facts.where(one)))}: ${paint(facts.levelTones[one.level], facts.title(one))}`,
    `  ${clip(oneLine(facts.sentence(one)), 600)}`,
    ...(one.call ? [shownCall(one.call.source, one.call.before, one.call.after, paint)] : []),
  ].join("\n");
}
