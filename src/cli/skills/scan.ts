import type { Command } from "commander";
import { type OutputFlags, printable, printResult } from "../output.ts";

export function scanCommand(skills: Command): Command {
  return skills
    .command("scan")
    .description("look for hidden or dangerous content in a skill")
    .argument("<path>", "a skill's folder, its SKILL.md, or a folder of skills")
    .action(async (path: string, flags: OutputFlags) => {
      const { scanSkill } = await import("../../skills/scan/index.ts");
      const { findings, links } = scanSkill(path);
      const blocking = findings.filter(({ blocks }) => blocks).length;
      const verdict = blocking > 0 ? "is blocked" : "passes the scan";
      const summary = `${path} ${verdict}. Findings that block: ${blocking}. Notes: ${findings.length - blocking}. External links: ${links.length}.`;
      const lines = findings.map(
        ({ file, line, kind, blocks, message }) => `${file}:${line} ${blocks ? "blocks" : "note"} [${kind}] ${message}`,
      );
      const result = { status: blocking > 0 ? "failed" : "passed", summary, findings, links } as const;
      printResult(result, printable([...lines, summary].join("\n")), flags);
    });
}
