import type { GateRecord } from "../../src/gate/types.ts";
import { inertInLogs, oneLine } from "../text.ts";
import * as facts from "./facts.ts";

/** GitHub's workflow commands, a line for each finding. */
export function gateAnnotations(record: GateRecord): string {
  return facts
    .findings(record)
    .map((finding) => {
      const properties = [
        `file=${property(finding.file)}`,
        ...(finding.line ? [`line=${finding.line}`] : []),
        `title=${property(`xiyou: ${facts.title(finding)}`)}`,
      ];
      const command = finding.level === "note" ? "notice" : finding.level;
      return `::${command} ${properties.join(",")}::${data(facts.explained(finding))}\n`;
    })
    .join("");
}

function data(text: string): string {
  return inertInLogs(text).replace(/[%\r\n]/g, encodeURIComponent);
}

function property(text: string): string {
  return data(oneLine(text)).replace(/[:,]/g, encodeURIComponent);
}
